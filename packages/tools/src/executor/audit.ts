// The audit records, and the sinks that they are written to.

import { resolve } from "node:path";
import { type ToolError, toToolError } from "../core/errors.ts";
import type { Digest } from "../core/hash.ts";
import { appendLine } from "../system/append-line.ts";
import type { AuditedFile } from "../tool.ts";

/** Who is calling, as the host describes it. */
export interface CallerContext {
  caller?: string;
  session?: string;
  model?: string;
}

interface RecordBase {
  v: 1;
  /** ISO 8601, in UTC. */
  time: string;
  id: string;
  /** Null when the request held nothing that looks like a tool's name. */
  tool: string | null;
}

export interface RequestedRecord extends RecordBase {
  phase: "requested";
  /** Each value as it is or as a `Digest`; for an unknown tool or invalid input, one `Digest` of it all. */
  input: Record<string, unknown> | Digest;
  context: CallerContext;
  policy: string;
}

export interface CompletedRecord extends RecordBase {
  phase: "completed";
  durationMs: number;
  approver?: string;
  result: Digest;
  files?: AuditedFile[];
}

export interface FailedRecord extends RecordBase {
  phase: "failed";
  durationMs: number;
  approver?: string;
  /** No message: one can quote a file's text. */
  error: { code: string };
}

export type AuditRecord = RequestedRecord | CompletedRecord | FailedRecord;

export interface AuditSink {
  /** Throw if the record was not taken. With `durable`, a side effect is waiting: return only once it is stored. */
  write(record: AuditRecord, options: { durable: boolean }): void | Promise<void>;
  close?(): void | Promise<void>;
}

export function fileSink(path: string): AuditSink {
  const file = resolve(path);
  return { write: (record, { durable }) => appendLine(file, JSON.stringify(record), durable) };
}

/** Offers a record to every sink. Gives those that took it, and the first failure. */
export async function writeRecord(
  sinks: readonly AuditSink[],
  record: AuditRecord,
  durable: boolean,
): Promise<{ accepted: AuditSink[]; failure?: ToolError }> {
  const accepted: AuditSink[] = [];
  let failure: ToolError | undefined;
  for (const sink of sinks) {
    try {
      await sink.write(record, { durable });
      accepted.push(sink);
    } catch (error) {
      failure ??= toToolError(error, "The audit log");
    }
  }
  return { accepted, failure };
}
