import { createEventParser } from "#lab";

export const encode = (text) => new TextEncoder().encode(text);
export const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
export const delta = (fields, finish_reason = null) => event({ choices: [{ index: 0, delta: fields, finish_reason }] });
export const DONE = "data: [DONE]\n\n";
export const piece = (index, fields) => ({ index, id: "", name: "", arguments: "", extras: {}, ...fields });
export const call = (id, name, args) => ({ id, type: "function", function: { name, arguments: args } });

/** A body of the kind that fetch gives. */
export const body = (...events) => new Response(events.join("")).body;

export function parseAll(batches) {
  const parse = createEventParser();
  return batches.flatMap((bytes) => parse(bytes));
}

/** Every way to cut `text` in two, and then one byte at a time. */
export function splits(text) {
  const bytes = encode(text);
  const inTwo = [...bytes.keys()].map((at) => [bytes.slice(0, at), bytes.slice(at)]);
  return [...inTwo, [...bytes].map((byte) => Uint8Array.of(byte))];
}
