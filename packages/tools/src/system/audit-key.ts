// The secret key under which the audit log hashes free text.

import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { smallText } from "./find-repository.ts";

const KEY_BYTES = 32;

/** Made on first use. If it can be neither read nor stored, this process has a key of its own, which reveals no more. */
export function auditKey(stateDir: string): Buffer {
  const file = join(stateDir, "audit.key");
  const fresh = randomBytes(KEY_BYTES);
  try {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    writeFileSync(file, `${fresh.toString("hex")}\n`, { flag: "wx", mode: 0o600 });
    return fresh;
  } catch {
    const stored = Buffer.from(smallText(file).trim(), "hex");
    return stored.length === KEY_BYTES ? stored : fresh;
  }
}
