// From bytes to server-sent events. A read may end anywhere: inside an event, a line end or a character.

/** Gives a function that takes the next bytes, and returns the data of each event that they complete. */
export function createEventParser(): (bytes: Uint8Array) => string[] {
  const decoder = new TextDecoder();
  let unfinished = "";
  let endedInCr = false;
  let data: string[] = [];
  return (bytes) => {
    const text = decoder.decode(bytes, { stream: true });
    if (text === "") return [];
    // A CR ends a line at once. If an LF follows it in the next read, the two are one line end.
    const lines = (endedInCr ? text.replace(/^\n/, "") : text).split(/\r\n|\r|\n/);
    endedInCr = text.endsWith("\r");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;

    const events: string[] = [];
    for (const line of lines) {
      if (line.startsWith("data:")) data.push(line.slice("data:".length).replace(/^ /, ""));
      if (line === "" && data.length > 0) {
        events.push(data.join("\n"));
        data = [];
      }
    }
    return events;
  };
}

export async function* readEvents(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const parse = createEventParser();
  for await (const bytes of body) yield* parse(bytes);
}
