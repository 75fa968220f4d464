// The scenes of `pnpm agent --mine --show NN`. In each, the model's script gives that lab's part something to do.
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { LAB_14_LOG } from "../mine/layers.ts";
import type { Move } from "../model/scripted.ts";
import { DEMO } from "./demo.ts";
import type { Scene } from "./scene.ts";

const call = (tool: string, input: object = {}): Move => ({ calls: [[tool, input]] });
/** The closing words quote the last result, so they show what the part really gave the model. */
const quote = (lead: string) => (last: string) => ({ say: `${lead}\n${last.trimEnd()}` });

const SHOP = {
  "README.md": "A small shop. 一家小店。\n",
  "notes/release.md": "Tag the commit.\nThen publish.\n",
  "src/cart.js": "export const total = (items) => items.reduce((sum, item) => sum + item.price, 0);\n",
  "src/tax.js": "// The tax is rounded once, on the total.\nexport const tax = (total) => Math.round(total * 0.13);\n",
};

const inShop = (en: string, zh: string, task: string, script: Scene["script"], more: Partial<Scene> = {}): Scene => ({
  about: { en, zh },
  files: SHOP,
  task,
  script,
  ...more,
});

const node = (code: string, timeoutMs = 30_000) => ({ argv: [process.execPath, "-e", code], timeoutMs });

/** Lab 16's logs. Their text alone is over the scene's budget, however short a student's prompt and tool results are. */
const DAYS = [1, 2, 3, 4, 5, 6];

const SCENES: Record<string, Scene> = {
  "01": inShop(
    "Your loop asks the model, runs your tool, and asks again.",
    "你的循环询问模型，运行你的工具，然后再问一次。",
    "What is in this folder?",
    [{ say: "I will look.", ...call("list_folder") }, quote("It holds:")],
  ),
  "02": inShop(
    "The model can follow AGENTS.md only if your prompt carries it. The prompt that was sent is shown at the end.",
    "只有你的提示词带上了 AGENTS.md，模型才可能照着做。最后会显示实际发出的提示词。",
    "How do I indent here?",
    [
      (_, [system]) => ({
        say: system?.content.includes("tabs") ? "With tabs, says AGENTS.md." : "Nobody has told me.",
      }),
    ],
    { files: { ...SHOP, "AGENTS.md": "Indent with tabs.\n" }, after: ({ prompt }) => prompt },
  ),
  "03": inShop(
    "Replies arrive 23 bytes at a time, with two calls interleaved. The first is cut off, and must not pass for whole.",
    "回复每次只到 23 个字节，两次调用的片段交错在一起。第一条回复中途断开，不能当成完整的。",
    "Read the README and the notes.",
    [
      { say: "Let me", cut: true },
      { say: "我来读这两个文件 📖", calls: ["README.md", "notes/release.md"].map((path) => ["read_file", { path }]) },
      { say: "Both calls came through whole." },
    ],
  ),
  "04": inShop(
    "The endpoint is busy twice. Your code waits as it is told, and repeats the request but not the tool.",
    "接口两次繁忙。你的代码按要求等待，重发请求，但不重复运行工具。",
    "Read the README.",
    [
      { status: 429, say: "Slow down." },
      call("read_file", { path: "README.md" }),
      { status: 503, say: "Busy." },
      quote("It says:"),
    ],
  ),
  "05": inShop(
    "This session was killed during a call, half way through a line. Your code resumes it. The log is shown at the end.",
    "这次会话在一次调用期间被强行结束，日志最后一行只写了一半。你的代码把它恢复过来，最后会显示日志。",
    "Where were we?",
    [(_, messages) => ({ say: `You said "${messages[1]?.content}" Of my call I was told: ${messages[3]?.content}` })],
    {
      before({ session }) {
        const tool_calls = [{ id: "c1", type: "function", function: { name: "list_files", arguments: "{}" } }];
        const messages = [
          { role: "user", content: "List the files." },
          { role: "assistant", content: "", tool_calls },
        ];
        const records = [{ type: "session", version: 1 }, ...messages.map((message) => ({ type: "message", message }))];
        writeFileSync(
          join(session.dir, "log-1.jsonl"),
          records.map((record) => `${JSON.stringify(record)}\n`).join(""),
        );
        appendFileSync(join(session.dir, "log-1.jsonl"), '{"type":"message","mess');
      },
      after: ({ session }) => readFileSync(join(session.dir, "log-1.jsonl"), "utf8"),
    },
  ),
  "06": inShop(
    "Your tool refuses bad input and a wrong name, in words from which the model can correct itself.",
    "你的工具拒绝了不合法的输入和写错的名字，给出的说明足以让模型自己改正。",
    "How do we release?",
    [
      call("read_note", { name: "release", maxLines: 999 }),
      call("read_note", { name: "releases" }),
      call("read_note", { name: "release" }),
      quote("The note says:"),
    ],
  ),
  "07": inShop(
    "Every call goes through your registry. It turns away a tool that does not exist, and names those that do.",
    "每次调用都经过你的注册表。它挡下了不存在的工具，并告诉模型有哪些可用。",
    "Show me the README.",
    [
      call("bash", { line: "cat README.md" }),
      (last) => ({ ...quote("I was told:")(last), ...call("read_file", { path: "README.md" }) }),
      quote("It says:"),
    ],
  ),
  "08": inShop(
    "The model tries a path that leaves the project. Your resolver refuses it, and lets the ordinary ones through.",
    "模型试了一条通往项目之外的路径。你的解析函数拒绝了它，正常的路径则照常放行。",
    "What is this project?",
    [
      call("list_files"),
      call("read_file", { path: "../state/audit.ndjson" }),
      call("read_file", { path: "README.md" }),
      quote("It says:"),
    ],
  ),
  "09": inShop(
    "Your search reports a broken pattern, takes one that looks like an option as text, and finds the lines.",
    "你的搜索报告了写错的正则，把形似选项的内容当作普通文本，并找到了要找的行。",
    "Where is the total used?",
    [...["total(", "--version", "total"].map((pattern) => call("search_files", { pattern })), quote("Here:")],
  ),
  "10": inShop(
    "More is found than fits in 200 characters. Your code puts the best first, and says what it left out.",
    "找到的内容超过了 200 个字符。你的代码把最相关的排在前面，并说明省略了多少。",
    "How is the tax on the total rounded?",
    [call("find_evidence", { terms: ["total", "tax", "round"], budget: 200 }), quote("The evidence:")],
  ),
  "11": inShop(
    "Your write refuses to replace a file by accident, and creates a new one with nothing left beside it.",
    "你的写入函数拒绝了一次无意的覆盖，随后新建了文件，没有留下任何临时文件。",
    "Start a to-do list.",
    [
      ...["README.md", "TODO.md"].map((path) => call("write_file", { path, content: "- Add tests\n" })),
      quote("The last result:"),
    ],
    {
      policy: { version: 1, tools: { read_file: "allow", write_file: "allow" } },
      after: ({ root }) => readdirSync(root).sort().join("  "),
    },
  ),
  "12": inShop(
    "Your runner stops a command that hangs and one that floods, and brings back the output of one that ends.",
    "你的执行函数终止了一条卡住的命令和一条狂刷输出的命令，并带回了正常结束的那条命令的输出。",
    "Run the three commands.",
    [...["hang", "flood", "test"].map((command) => call("run_command", { command })), quote("The test gave:")],
    {
      policy: {
        version: 1,
        tools: {
          run_command: {
            mode: "allow",
            actions: {
              hang: node("setTimeout(() => {}, 20000)", 500),
              flood: { ...node("console.log('y'.repeat(5000))"), maxOutputBytes: 100 },
              test: node("console.log('3 passed')"),
            },
          },
        },
      },
    },
  ),
  "14": inShop(
    "Your code asks before each write: one no, then one yes. The log that it wrote is shown at the end.",
    "你的代码在每次写入前都会询问：先是拒绝，再是同意。最后会显示它写下的日志。",
    "Start a to-do list.",
    [
      ...["- Rewrite it all\n", "- Add tests\n"].map((content) => call("write_file", { path: "TODO.md", content })),
      quote("The last result:"),
    ],
    { answers: [false, true], after: ({ stateDir }) => readFileSync(join(stateDir, LAB_14_LOG), "utf8") },
  ),
  "15": {
    ...DEMO,
    about: {
      en: "Your loop takes the agent from a failing test to a passing one.",
      zh: "你的循环带着 Agent 把失败的测试修到通过。",
    },
  },
  "16": inShop(
    "Six long reads outgrow a small budget. Your code compacts, and the model still knows its task.",
    "六次很长的读取撑破了很小的预算。你的代码压缩了对话，而模型仍然记得任务。",
    "Find the first error in the logs.",
    [
      ...DAYS.map((day) => call("read_file", { path: `day-${day}.log` })),
      (_, messages) => {
        // Lab 02 adds the time on a later line.
        const [task] = messages[1]?.content.split("\n") ?? [];
        return { say: `I now see: ${messages.map(({ role }) => role).join(", ")}.\nMy task: ${task}` };
      },
    ],
    {
      files: Object.fromEntries(DAYS.map((day) => [`day-${day}.log`, `day ${day}: all is well\n`.repeat(200)])),
      policy: { version: 1, tools: { read_file: "allow" } },
      contextTokens: 6000,
      summary: "The first days' logs hold no error.",
    },
  ),
};

/** Lab 17 has no scene here: its part is the evaluation. */
export async function sceneOf(lab: string): Promise<Scene> {
  return SCENES[lab] ?? egressScene();
}

/** Every address in it is a listener of the scene's own, which counts the connections that get through. */
async function egressScene(): Promise<Scene> {
  let connections = 0;
  const server = createServer((socket) => socket.destroy(void connections++));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  const urls = [`http://localhost:${port}/`, `https://me:secret@localhost:${port}/`, `https://127.0.0.1:${port}/`];
  return inShop(
    "The policy names one host. Your rule refuses plain HTTP, a password in the URL, and another name for the same server.",
    "策略只允许一个主机。你的规则拒绝了明文 HTTP、带密码的 URL，以及同一台服务器的另一个名字。",
    "Fetch the docs.",
    [...urls.map((url) => call("http_get", { url })), quote("The last try gave:")],
    {
      policy: {
        version: 1,
        tools: { http_get: { mode: "allow", hosts: [`localhost:${port}`], allowPrivateAddresses: true } },
      },
      after() {
        server.close();
        return `Connections that reached the server (到达服务器的连接数): ${connections}`;
      },
    },
  );
}
