// Local servers, such as llama.cpp's, speak Responses a little differently from OpenAI. This file fills the gaps.
import { isObject, parseJson } from "../messages.ts";
import type { Body } from "./client.ts";
import { readEvents } from "./events.ts";

/** Gives each message its `type`, which OpenAI takes for granted and llama.cpp requires. */
export function completeRequest(json: string): string {
  const request = JSON.parse(json) as { input: object[] };
  return JSON.stringify({ ...request, input: request.input.map((item) => ({ type: "message", ...item })) });
}

/** Adds the fields that the library requires of an event and that a server may leave out. */
export async function* completeEvents(body: Body): Body {
  const positions = new Map<unknown, number>();
  for await (const data of readEvents(body)) {
    const event = parseJson(data);
    if (isObject(event)) {
      const { item, response } = event;
      if (isObject(item)) {
        item.id ??= item.call_id;
        // The library leaves out reasoning that has no encrypted content, but takes "" for content.
        item.encrypted_content ||= null;
      }
      if (isObject(response)) {
        response.created_at ??= 0;
        response.model ??= "";
        // Without a reason, the library would take an incomplete reply for a whole one.
        const isIncomplete = event.type === "response.incomplete" || response.status === "incomplete";
        if (isIncomplete) response.incomplete_details ??= { reason: "incomplete" };
      }
      const id = isObject(item) ? item.id : event.item_id;
      if (id !== undefined && !positions.has(id)) positions.set(id, positions.size);
      event.output_index ??= positions.get(id);
      event.sequence_number ??= 0;
    }
    yield Buffer.from(`data: ${isObject(event) ? JSON.stringify(event) : data.replaceAll("\n", " ")}\n\n`);
  }
}
