// Puts a streamed Chat Completions reply together. events.ts turns bytes into events, and chunk.ts reads each one.
import { type AssistantMessage, parseJson, type ToolCall } from "../messages.ts";
import { addExtras, type CallPiece, parseChunk, type Usage } from "./chunk.ts";
import { readEvents } from "./events.ts";
import { checkFinish } from "./failures.ts";

export interface Reply {
  message: AssistantMessage;
  usage?: Usage;
}

/** Gives each piece of text to `onText` as it comes. It throws unless the server says that the reply ended well. */
export async function readReply(body: AsyncIterable<Uint8Array>, onText?: (text: string) => void): Promise<Reply> {
  const message: AssistantMessage = { role: "assistant", content: "" };
  const pieces: CallPiece[] = [];
  let finishReason: string | undefined;
  let usage: Usage | undefined;
  for await (const data of readEvents(body)) {
    if (data.trim() === "[DONE]") break;
    // Some gateways keep the connection open with empty events.
    if (data.trim() === "") continue;
    const chunk = parseChunk(data);
    if (chunk.text) onText?.(chunk.text);
    message.content += chunk.text;
    addExtras(message, chunk.extras);
    for (const piece of chunk.calls) pieces.push(piece);
    // Each reason is checked as it comes, so that a later "stop" cannot hide an "error".
    if (chunk.finishReason) checkFinish((finishReason = chunk.finishReason));
    usage = chunk.usage ?? usage;
  }
  checkFinish(finishReason);
  if (pieces.length > 0) message.tool_calls = joinCalls(pieces);
  return { message, usage };
}

/** Joins pieces into calls, in the order in which the calls first appear. */
export function joinCalls(pieces: readonly CallPiece[]): ToolCall[] {
  const calls: ToolCall[] = [];
  const byIndex = new Map<CallPiece["index"], ToolCall[]>();
  for (const piece of pieces) {
    const atIndex = byIndex.get(piece.index) ?? [];
    byIndex.set(piece.index, atIndex);
    let call = atIndex.findLast(({ id }) => id && id === piece.id) ?? atIndex.at(-1);
    if (!call || startsAnother(piece, call)) {
      call = { id: "", type: "function", function: { name: "", arguments: "" } };
      calls.push(call);
      atIndex.push(call);
    }
    call.id ||= piece.id;
    call.function.name ||= piece.name;
    call.function.arguments += piece.arguments;
    addExtras(call, piece.extras);
  }
  return calls;
}

/**
 * Some servers give every call the same index, and others give every piece a new id, so neither tells calls apart.
 * A piece starts another call if it names another tool, or names the same one after arguments that are complete.
 */
function startsAnother(piece: CallPiece, { id, function: { name, arguments: args } }: ToolCall): boolean {
  if (!piece.name || !name) return false;
  if (piece.name !== name) return true;
  const isNew = piece.id ? piece.id !== id : piece.arguments !== "";
  return isNew && args.trimEnd().endsWith("}") && parseJson(args) !== undefined;
}
