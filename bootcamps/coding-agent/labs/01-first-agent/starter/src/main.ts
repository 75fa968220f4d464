// Runs your agent on the folder named on the command line. 对命令行里给出的目录运行你的 Agent。
import { listFolderTool, type Message, runAgent, scriptedModel } from "./index.ts";

/** As JSON, so that you see exactly what travels. 以 JSON 打印，传了什么一目了然。 */
function show(message: Message): void {
  console.log(JSON.stringify(message));
}

const question: Message = { role: "user", content: "How many files are in this folder?" };
show(question);
const { stop } = await runAgent({
  model: scriptedModel,
  tools: [listFolderTool(process.argv[2] ?? ".")],
  messages: [question],
  onMessage: show,
});
console.log(`stop: ${stop}`);
