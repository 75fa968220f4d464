// The lab, for servers that are less tidy. 在实验的基础上，应付不那么规矩的服务端。
import * as lab from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

const CR = 13;
const LF = 10;
/** The lab itself refuses the last two, with CUT_REPLY. */
const KNOWN_REASONS = ["stop", "tool_calls", "function_call", "end_turn", "length", "content_filter"];

/** Turns every line end into LF first. In UTF-8 these two bytes are never part of another character. */
export function createEventParser(): lab.EventParser {
  const parse = lab.createEventParser();
  let previous: number | undefined;
  return (bytes) => {
    const kept: number[] = [];
    for (const byte of bytes) {
      if (byte !== LF || previous !== CR) kept.push(byte === CR ? LF : byte);
      previous = byte;
    }
    return parse(Uint8Array.from(kept));
  };
}

/** Gives each call an index of its own, and leaves the joining to the lab. */
export function joinCalls(pieces: readonly lab.CallPiece[]): lab.ToolCall[] {
  const latest = new Map<lab.CallPiece["index"], { id: string; index: number }>();
  return lab.joinCalls(
    pieces.map((piece, position) => {
      let call = latest.get(piece.index);
      if (!call || (piece.name && call.id && piece.id && call.id !== piece.id)) call = { id: "", index: position };
      call.id ||= piece.id;
      latest.set(piece.index, call);
      return { ...piece, index: call.index };
    }),
  );
}

export async function* limitBytes(body: AsyncIterable<Uint8Array>, maxBytes: number): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const bytes of body) {
    total += bytes.length;
    // Leaving a `for await` closes its source, and with it the connection.
    if (total > maxBytes) throw new Error(`The response is too large: over ${maxBytes} bytes`);
    yield bytes;
  }
}

/** Checks each event's finish reason, and passes the event on to the lab. */
export function readReply(body: AsyncIterable<Uint8Array>, onText?: (text: string) => void): Promise<lab.Reply> {
  async function* checked(): AsyncGenerator<Uint8Array> {
    for await (const data of lab.readEvents(body)) {
      const reason = data === "[DONE]" ? undefined : lab.parseChunk(data).finishReason;
      if (reason && !KNOWN_REASONS.includes(reason)) throw new Error(`${lab.SERVER_ERROR}: ${reason}`);
      yield new TextEncoder().encode(`data: ${data.replaceAll("\n", " ")}\n\n`);
    }
  }
  return lab.readReply(checked(), onText);
}
