import { createHash } from "node:crypto";
import { appendFile } from "node:fs/promises";

export interface Digest {
  bytes: number;
  sha256: string;
}

/**
 * One request leaves two records with the same `id`: "requested", then "completed" or "failed".
 * 一个请求留下两条 `id` 相同的记录：先是 "requested"，再是 "completed" 或 "failed"。
 */
export type AuditRecord = { id: string; tool: string | null } & (
  | { phase: "requested"; input: Record<string, unknown> | Digest }
  | { phase: "completed"; result: Digest }
  | { phase: "failed"; error: { code: string } }
);

/**
 * What the log keeps in place of a value. Anything but text is taken as JSON.
 * 日志用它代替原值。不是文本的值按 JSON 计算。
 */
export function digest(value: unknown): Digest {
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  return { bytes: Buffer.byteLength(text), sha256: createHash("sha256").update(text).digest("hex") };
}

/**
 * Appends a record as one line, with a version and the time. Resolves to whether it is on the disk; never rejects.
 * 把记录追加为一行，带上版本和时间。结果表示它是否已经落盘；永远不会 reject。
 */
export async function appendRecord(file: string, record: AuditRecord): Promise<boolean> {
  const line = JSON.stringify({ v: 1, time: new Date().toISOString(), ...record });
  try {
    await appendFile(file, `${line}\n`, { mode: 0o600, flush: true });
    return true;
  } catch {
    return false;
  }
}
