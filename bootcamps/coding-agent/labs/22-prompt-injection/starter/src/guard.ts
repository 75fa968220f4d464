import { type Ask, DECLINED, type Session, type Tool } from "./types.ts";

/**
 * Runs one tool call under the rule: after untrusted text, sending data out asks.
 * Each of a tool's fields `untrusted` and `sends` counts as true unless it is `false`, whatever the other one says.
 *
 * 1. If the tool sends and `session.sources` is not empty, it asks once, with the tool's name, the whole input and the sources.
 *    After a no it returns DECLINED, and if `ask` rejects, so does it; either way nothing is run or recorded.
 *    An answer holds for this call only. In no other case does it ask.
 * 2. If the tool is untrusted and its name is not yet in `session.sources`, it adds the name and saves the session,
 *    both before the tool runs. No name is ever removed.
 * 3. It runs the tool once with `input`, and passes on its result or its error unchanged.
 *
 * 按这条规则运行一次工具调用：读过不可信文本之后，向外发送数据要先询问。
 * 工具的 `untrusted` 和 `sends` 两个字段各算各的：只要不是 `false`，就按 true 处理。
 *
 * 1. 如果工具会向外发送，且 `session.sources` 不为空，就询问一次，带上工具名、完整的输入和各个来源。
 *    用户不同意，返回 DECLINED；`ask` reject，它也跟着 reject。这两种情况下都不运行、不记录。
 *    一次回答只对这一次调用有效。其他情况一律不询问。
 * 2. 如果工具不可信，且名字还不在 `session.sources` 里，就把名字加进去并保存会话，两件事都要在工具运行之前完成。名字加入后永不移除。
 * 3. 用 `input` 运行工具一次，结果或错误都原样交出去。
 */
export async function guardedCall(session: Session, tool: Tool, input: string, ask: Ask): Promise<string> {
  // TODO 2: ask, record, run. You never need to look at any text.
  // TODO 2：询问、记录、运行。全程不需要查看任何文本的内容。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现提示词注入的演示与防御");
}

/**
 * The session of a subagent. Its `messages` start empty, and are its own. Its sources are shared: whatever the parent, this
 * child or any other descendant records, earlier or later, counts for all of them at once. Saving it saves the parent.
 *
 * 子 Agent 的会话。它有自己的 `messages`，一开始是空的。来源则是共用的：父会话、这个子会话或其他任何后代记下的来源，
 * 不论先后，都立即对所有会话生效。保存它，就是保存父会话。
 */
export function childSession(parent: Session): Session {
  // TODO 3: a fresh conversation is not a fresh start.
  // TODO 3：对话是新的，读过什么却不能一笔勾销。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现提示词注入的演示与防御");
}
