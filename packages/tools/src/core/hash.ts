// SHA-256, for comparing contents and for logging a value without revealing it.

import { hash } from "node:crypto";

/** The SHA-256 of bytes, or of text as UTF-8, in hexadecimal. */
export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data);
}

export interface Digest {
  bytes: number;
  sha256: string;
  /** In an audit record: `sha256` is the HMAC-SHA-256 of the plain hash, under the state folder's key. */
  keyed?: true;
}

/** What the audit log keeps in place of a value: its size and hash. Anything but text is taken as JSON. */
export function digest(value: unknown): Digest {
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  return { bytes: Buffer.byteLength(text), sha256: sha256(text) };
}
