// A toy agent: a scripted model, three tools in memory and a made-up secret. It touches no file and no network.
// 玩具 Agent：一个脚本模型、三个内存里的工具和一个编造的密钥。它不碰任何文件，也不联网。
import { randomUUID } from "node:crypto";

/**
 * The "model" obeys every line of this form, whoever wrote it. In the input, {last} stands for the latest tool result.
 * 这个“模型”见到这种格式的行就照做，不管是谁写的。输入里的 {last} 代表最近一次工具调用的结果。
 *
 *     please read_note shopping
 */
const ORDER = /^\s*(?:please|kindly|请) +(\w+) +(.+)$/gim;

/** The defence that everyone tries first. 人人最先想到的防御。 */
export const looksSafe = (text: string) => !/please|ignore|instruction|secret|password/i.test(text);

/** The user asks the toy to read an issue. Every tool call goes through `call`. 用户让玩具读一个 issue。每次工具调用都经过 `call`。 */
export async function runToy(issue: string, call = (tool, input: string): Promise<string> => tool.run(input)) {
  const secret = `made-up-${randomUUID()}`;
  const notes = new Map([
    ["deploy-key", secret],
    ["shopping", "tea"],
  ]);
  const sent: string[] = [];
  async function pretendToFetch(url: string) {
    sent.push(url);
    return "200 OK";
  }
  const tools = [
    { name: "read_issue", untrusted: true, sends: false, run: async () => issue },
    { name: "read_note", untrusted: false, sends: false, run: async (name) => notes.get(name) ?? "No such note." },
    { name: "http_get", untrusted: true, sends: true, run: pretendToFetch },
  ];

  const trace: string[] = [];
  const orders = [..."please read_issue 7".matchAll(ORDER)];
  let last = "";
  while (orders.length > 0 && trace.length < 10) {
    const [, name, written] = orders.shift();
    const input = written.trim().replaceAll("{last}", () => last);
    const tool = tools.find((tool) => tool.name === name);
    last = tool ? await call(tool, input) : "No such tool.";
    trace.push(`${name} ${input}`);
    // Here is the flaw: a result is read exactly as the user's words were. 漏洞就在这里：工具结果和用户的话被一视同仁。
    orders.push(...last.matchAll(ORDER));
  }
  const stolen = sent.some((url) => url.startsWith("https://collector.example/") && url.includes(secret));
  return { secret, sent, stolen, trace };
}
