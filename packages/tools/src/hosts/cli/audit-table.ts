// Formats audit entries as rows of a table.

import { escapeLine } from "../../core/escape.ts";
import type { AuditEntry } from "../../executor/audit-reader.ts";

// Fixed widths, so that a log of any size can be shown as it is read.
const WIDTHS = [19, 12, 21, 6, 8];

function row(cells: unknown[]): string {
  const padded = cells.map((cell, index) => escapeLine(String(cell)).padEnd(WIDTHS[index] ?? 0));
  return padded.join("  ").trimEnd();
}

export const AUDIT_TABLE_HEADER: string = row(["TIME (UTC)", "TOOL", "OUTCOME", "MS", "ASKED", "INPUT"]);

/** One request as a line of the table that `agent-tools audit` prints. */
export function auditTableRow({ requested, outcome }: AuditEntry): string {
  const { time = "", tool } = requested ?? outcome ?? {};
  const result = outcome?.phase === "failed" ? outcome.error?.code : (outcome?.phase ?? "NO OUTCOME");
  const input = requested ? showInput(requested.input) : "(request not in this log)";
  return row([
    time.slice(0, 19).replace("T", " "),
    tool ?? "?",
    result,
    outcome?.durationMs ?? "",
    outcome?.approver ?? "",
    input,
  ]);
}

function showInput(input: unknown): string {
  const pairs = Object.entries(input ?? {}).map(
    ([key, value]) => `${key}=${showDigest(value) ?? JSON.stringify(value)}`,
  );
  return showDigest(input) ?? pairs.join(" ");
}

function showDigest(value: unknown): string | undefined {
  const isDigest = typeof value === "object" && value !== null && "sha256" in value && "bytes" in value;
  return isDigest ? `<${value.bytes} bytes>` : undefined;
}
