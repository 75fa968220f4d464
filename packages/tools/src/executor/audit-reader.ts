// Reads an audit log, and pairs each request with its outcome.

import { throwIfAborted, toToolError } from "../core/errors.ts";
import { readLines } from "../system/read-lines.ts";
import type { AuditRecord, CompletedRecord, FailedRecord, RequestedRecord } from "./audit.ts";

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
  let open = new Map<string, RequestedRecord>();
  let number = 0;
  try {
    for await (const lines of readLines(file, options.signal)) {
      for (const line of lines) {
        number++;
        if (line.trim() === "") continue;
        let record = parseRecord(line);
        if (!record) options.onUnreadableLine?.(number);
        // A writer that had not seen the tear put its record on the same line.
        record ??= parseRecord(line.slice(line.lastIndexOf('{"v":1,"time":')));
        if (record?.phase === "requested") open.set(record.id, record);
        else if (record) {
          yield { requested: open.get(record.id), outcome: record };
          open.delete(record.id);
        }
      }
      if (open.size > OPEN_REQUESTS) {
        const waiting = [...open];
        for (const [, requested] of waiting.splice(0, OPEN_REQUESTS / 2)) yield { requested };
        open = new Map(waiting);
      }
    }
  } catch (error) {
    throwIfAborted(options.signal);
    throw toToolError(error, "The audit log");
  }
  for (const requested of open.values()) yield { requested };
}

function parseRecord(line: string): AuditRecord | undefined {
  try {
    const record: AuditRecord = JSON.parse(line.trim());
    const hasPhase = ["requested", "completed", "failed"].includes(record.phase);
    return record.v === 1 && hasPhase && typeof record.id === "string" && typeof record.time === "string"
      ? record
      : undefined;
  } catch {
    return undefined;
  }
}
