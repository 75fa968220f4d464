// Runs a subagent, and reports to its parent. 运行子 Agent，并向父 Agent 报告。
import { type Host, MAX_DEPTH, type Message, type Scope } from "./host.ts";
import { childScope, takeStep } from "./scope.ts";
import { CUT, failed, MAX_REPORT, notYours, TOO_DEEP, UNFINISHED } from "./texts.ts";

/**
 * The loop of lesson 01, within `scope`, which goes to every `host.ask` and `host.run`.
 * - The conversation starts with one user message, `task`. Each reply joins it as it came, followed by a tool message for
 *   each of its calls. The calls run one after another.
 * - A call to a tool that is not in `scope.tools` is not run. Its result is `notYours(name)`, and the loop goes on.
 * - A reply with no calls, or with an empty list of them, ends it: `{ finished: true, text: reply.content }`.
 * - Each `host.ask` needs a `takeStep` first. If that is refused, it ends with `finished: false`, and as `text` the last
 *   `content` of a reply that was not "", or "" if there is none.
 * - Once `scope.signal` has aborted, it takes no step and starts no call: in their place it throws `signal.reason`.
 * - What the host throws is thrown on.
 *
 * 第 01 课的循环，限定在 `scope` 之内；每次 `host.ask` 和 `host.run` 都要传入这个 `scope`。
 * - 对话开始时只有一条 user 消息，即 `task`。每条回复原样加入对话，后面跟着它每次调用的 tool 消息。调用一个接一个地运行。
 * - 不在 `scope.tools` 里的工具不运行，结果记为 `notYours(name)`，循环继续。
 * - 回复里没有调用（或调用列表为空）就结束：`{ finished: true, text: reply.content }`。
 * - 每次 `host.ask` 之前都要先 `takeStep`。被拒绝就以 `finished: false` 结束，`text` 是各条回复里最后一个不为 "" 的
 *   `content`，一个也没有则为 ""。
 * - `scope.signal` 中止之后，不再花费步数，也不再开始新的调用：轮到这两件事时，改为抛出 `signal.reason`。
 * - 宿主抛出的异常照常向外抛。
 */
export async function runSubagent(
  host: Host,
  scope: Scope,
  task: string,
): Promise<{ finished: boolean; text: string }> {
  // #region exercise
  // TODO 3: write the plain loop first. Then add the three checks: the signal, the budget, the tool's name.
  // TODO 3：先写出普通的循环，再加上三项检查：signal、预算、工具的名字。
  const messages: Message[] = [{ role: "user", content: task }];
  let text = "";
  for (;;) {
    scope.signal.throwIfAborted();
    if (!takeStep(scope)) return { finished: false, text };
    const reply = await host.ask(messages, scope);
    if (!reply.tool_calls?.length) return { finished: true, text: reply.content };
    messages.push(reply);
    text = reply.content || text;
    for (const { id, function: call } of reply.tool_calls) {
      scope.signal.throwIfAborted();
      const isGiven = scope.tools.includes(call.name);
      const content = isGiven ? await host.run(call.name, call.arguments, scope) : notYours(call.name);
      messages.push({ role: "tool", tool_call_id: id, content });
    }
  }
  // #endregion
}

/**
 * The DELEGATE tool: runs a subagent in the `childScope` of `parent` and `request.tools`, and gives what the parent reads.
 * - If the parent is at MAX_DEPTH or deeper, nothing runs, and the result is TOO_DEEP.
 * - The result is the subagent's text. Of a text longer than MAX_REPORT code points, only that many are kept, and CUT follows.
 * - If the subagent did not finish, UNFINISHED goes in front of that.
 * - If the subagent throws, the result is `failed(error)`, so that the parent can go on. But if `parent.signal` has
 *   aborted, `signal.reason` is thrown, whatever the error was: the parent must stop too.
 *
 * DELEGATE 工具：用 `parent` 和 `request.tools` 得到 `childScope`，在其中运行子 Agent，返回父 Agent 要读到的文本。
 * - 父 Agent 的深度已经达到或超过 MAX_DEPTH：什么也不运行，返回 TOO_DEEP。
 * - 结果就是子 Agent 的 text。超过 MAX_REPORT 个码点时，只保留这么多，后面接上 CUT。
 * - 子 Agent 没有完成时，再在前面加上 UNFINISHED。
 * - 子 Agent 抛出异常时，返回 `failed(error)`，让父 Agent 能继续。但如果 `parent.signal` 已经中止，不论是什么异常，
 *   都抛出 `signal.reason`：父 Agent 也必须停下。
 */
export async function delegate(
  host: Host,
  parent: Scope,
  request: { task: string; tools?: string[] },
): Promise<string> {
  // #region exercise
  // TODO 4: the parent sees nothing but this text, so it must say how the subagent ended.
  // TODO 4：父 Agent 只看得到这段文本，所以它必须说清子 Agent 是怎样结束的。
  if (parent.depth >= MAX_DEPTH) return TOO_DEEP;
  try {
    const { finished, text } = await runSubagent(host, childScope(parent, request.tools), request.task);
    const characters = [...text];
    const report = characters.length > MAX_REPORT ? characters.slice(0, MAX_REPORT).join("") + CUT : text;
    return finished ? report : UNFINISHED + report;
  } catch (error) {
    parent.signal.throwIfAborted();
    return failed(error);
  }
  // #endregion
}
