// A stand-in for a model, so that the lab needs no key. 模型的替身，有了它，实验就不需要密钥。
import type { Model } from "./agent.ts";
import { EMPTY_FOLDER } from "./tool.ts";

/**
 * Knows one question: what is in the folder? Like a real model it sees only its request, and like a real provider it
 * refuses a result that answers no call.
 * 它只会回答“目录里有什么”。和真实模型一样，它只看得到请求；和真实服务一样，它拒绝对不上调用的结果。
 */
export const scriptedModel: Model = async ({ messages }) => {
  const last = messages.at(-1);
  if (last?.role !== "tool") {
    const list = { name: "list_folder", arguments: "{}" };
    return { role: "assistant", content: "", tool_calls: [{ id: "call_1", type: "function", function: list }] };
  }

  const asked = messages.at(-2);
  if (asked?.role !== "assistant") throw new Error("400: a tool message must follow the assistant message that called");
  if (asked.tool_calls?.[0]?.id !== last.tool_call_id) throw new Error(`400: no call has the id ${last.tool_call_id}`);
  if (last.content.startsWith("Error: ")) return { role: "assistant", content: `I could not look. ${last.content}` };

  const names = last.content === EMPTY_FOLDER ? [] : last.content.trimEnd().split("\n");
  const folders = names.filter((name) => name.endsWith("/")).length;
  return { role: "assistant", content: `Files: ${names.length - folders}. Subfolders: ${folders}.` };
};
