// The audit log: its records, the sinks that they are written to, and the reader.

import { createHmac } from "node:crypto";
import { resolve } from "node:path";
import { type ToolError, throwIfAborted, toToolError, unlessFailing } from "../core/errors.ts";
import type { Digest } from "../core/hash.ts";
import { appendLine, readLines } from "../system/log-file.ts";
import { auditKey } from "../system/state-folder.ts";
import type { AuditedFile } from "../tool.ts";
import type { ChangeFacts } from "../tool-parts.ts";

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
  /** Each value as it is or as a keyed `Digest`; for an unknown tool or invalid input, one `Digest` of it all. */
  input: Record<string, unknown> | Digest;
  context: CallerContext;
  policy: string;
}

export interface CompletedRecord extends RecordBase, ChangeFacts {
  phase: "completed";
  durationMs: number;
  approver?: string;
  result: Digest;
  files?: (AuditedFile & Pick<Digest, "keyed">)[];
}

export interface FailedRecord extends RecordBase, ChangeFacts {
  phase: "failed";
  durationMs: number;
  approver?: string;
  /** The message is not logged, because it can quote a file's text. */
  error: { code: string };
}

export type AuditRecord = RequestedRecord | CompletedRecord | FailedRecord;

export interface AuditSink {
  /** Throw if the record was not taken. With `durable`, a side effect is waiting: return only once it is stored. */
  write(record: AuditRecord, options: { durable: boolean }): void | Promise<void>;
  close?(): void | Promise<void>;
}

/**
 * The sink for each target. Anyone can confirm a guess at a short text from its plain hash, so inputs get a keyed hash
 * (HMAC). In a local file, results keep plain hashes: whoever reads that file could open the workspace anyway.
 */
export function sinksOf(targets: readonly (string | AuditSink)[], stateDir: string): AuditSink[] {
  let key: Buffer | undefined;
  const keyOf = () => (key ??= auditKey(stateDir));
  const hmac = (sha256: string) => createHmac("sha256", keyOf()).update(sha256).digest("hex");
  return targets.map((target): AuditSink => {
    if (typeof target !== "string") {
      return { write: (record, options) => target.write(keyed(record, hmac), options), close: () => target.close?.() };
    }
    const file = resolve(target);
    return {
      write: (record, { durable }) =>
        appendLine(file, JSON.stringify(record.phase === "requested" ? keyed(record, hmac) : record), durable),
    };
  });
}

/** A copy in which every hash is keyed. */
function keyed<T>(value: T, hmac: (sha256: string) => string): T {
  if (Array.isArray(value)) return value.map((item) => keyed(item, hmac)) as T;
  if (typeof value !== "object" || value === null || "toJSON" in value) return value;
  if ("sha256" in value && typeof value.sha256 === "string")
    return { ...value, sha256: hmac(value.sha256), keyed: true };
  const copy = { ...value };
  for (const name in copy) copy[name] = keyed(copy[name], hmac);
  return copy;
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

/** One request in the log. Either half can be absent: after a crash, or when the log was rotated between them. */
export interface AuditEntry {
  requested?: RequestedRecord;
  outcome?: CompletedRecord | FailedRecord;
}

export interface ReadAuditOptions {
  /** Told the number of each line that is torn, or is in a format that this release does not know. */
  onUnreadableLine?(line: number): void;
  signal?: AbortSignal;
}

/** Beyond this many requests that still await an outcome, the oldest are given up on, so memory stays bounded. */
const OPEN_REQUESTS = 20_000;

/**
 * Streams a log of any size: each request as its outcome is met, then those that have none.
 *
 * @example
 * for await (const { requested, outcome } of readAuditLog(file)) console.log(requested?.tool, outcome?.phase);
 */
export async function* readAuditLog(file: string, options: ReadAuditOptions = {}): AsyncGenerator<AuditEntry> {
  const open = new Map<string, RequestedRecord>();
  let number = 0;
  try {
    for await (const lines of readLines(file, options.signal)) {
      for (const line of lines) {
        number++;
        if (line.trim() === "") continue;
        let record = parseRecord(line);
        if (!record) options.onUnreadableLine?.(number);
        // After a crash in mid-line, another process may have appended a whole record to the same line.
        record ??= parseRecord(line.slice(line.lastIndexOf('{"v":1,"time":')));
        if (record?.phase === "requested") open.set(record.id, record);
        else if (record) {
          yield { requested: open.get(record.id), outcome: record };
          open.delete(record.id);
        }
      }
      if (open.size <= OPEN_REQUESTS) continue;
      for (const requested of [...open.values()].slice(0, OPEN_REQUESTS / 2)) {
        yield { requested };
        open.delete(requested.id);
      }
    }
  } catch (error) {
    throwIfAborted(options.signal);
    throw toToolError(error, "The audit log");
  }
  for (const requested of open.values()) yield { requested };
}

function parseRecord(line: string): AuditRecord | undefined {
  const record: AuditRecord | undefined = unlessFailing(() => JSON.parse(line.trim()));
  const isKnown = record?.v === 1 && ["requested", "completed", "failed"].includes(record.phase);
  return isKnown && typeof record.id === "string" && typeof record.time === "string" ? record : undefined;
}
