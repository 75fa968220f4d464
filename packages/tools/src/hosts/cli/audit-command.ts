// `agent-tools audit`: filters and prints the audit log.

import { once } from "node:events";
import { escapeLine, quote, ToolError } from "../../core/errors.ts";
import { type AuditEntry, readAuditLog } from "../../executor/audit.ts";
import { defaultAuditFile, stateFolder } from "../../system/state-folder.ts";
import type { SharedFlags } from "./shared.ts";

interface AuditFlags extends SharedFlags {
  tool?: string;
  outcome?: string;
  since?: string;
  until?: string;
  json?: boolean;
}

const BATCH_CHARACTERS = 64 * 1024;

export async function showAudit(flags: AuditFlags): Promise<void> {
  const isWanted = filterOf(flags);
  const unreadable = { count: 0, first: 0 };
  const onUnreadableLine = (line: number) => {
    unreadable.count++;
    unreadable.first ||= line;
  };
  let batch = flags.json ? "" : `${AUDIT_TABLE_HEADER}\n`;
  const file = flags.audit ?? defaultAuditFile(stateFolder(undefined));
  for await (const entry of readAuditLog(file, { onUnreadableLine })) {
    if (isWanted(entry)) batch += `${flags.json ? escapeLine(JSON.stringify(entry)) : auditTableRow(entry)}\n`;
    if (batch.length < BATCH_CHARACTERS) continue;
    if (!process.stdout.write(batch)) await once(process.stdout, "drain");
    batch = "";
  }
  process.stdout.write(batch);
  const { count, first } = unreadable;
  if (count > 0) process.stderr.write(`Warning: ${count} torn or unknown line(s), the first at line ${first}.\n`);
}

function filterOf(flags: AuditFlags): (entry: AuditEntry) => boolean {
  const since = flags.since === undefined ? undefined : parseTime(flags.since, "--since");
  const until = flags.until === undefined ? undefined : parseTime(flags.until, "--until");
  if (flags.outcome !== undefined && !/^(?:completed|failed|none|[A-Z][A-Z\d_]*)$/.test(flags.outcome)) {
    throw new ToolError("INVALID_INPUT", "--outcome takes completed, failed, none, or an error code such as NOT_FOUND");
  }
  return ({ requested, outcome }) => {
    const { tool, time = "" } = requested ?? outcome ?? {};
    const outcomeNames = [outcome?.phase ?? "none", outcome?.phase === "failed" && outcome.error?.code];
    if (flags.tool !== undefined && tool !== flags.tool) return false;
    if (flags.outcome !== undefined && !outcomeNames.includes(flags.outcome)) return false;
    return (!since || time >= since) && (!until || time < until);
  };
}

const UNIT_MS: Record<string, number> = { s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Gives the form that the log uses, in which later times sort later. A time with no zone is UTC, like the table's. */
function parseTime(text: string, flag: string): string {
  const [, amount, unit = ""] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
  if (amount) return new Date(Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0)).toISOString();
  const [, day, clock = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const time = new Date(`${day}T${clock}${zone}`);
  // Date would read 30 February as a day in March.
  if (day && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day)) return time.toISOString();
  const forms = "2026-03-01, 2026-03-01T09:30, or an age such as 2h";
  throw new ToolError("INVALID_INPUT", `${flag} takes ${forms}; not ${quote(text)}`);
}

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
  const when = time.slice(0, 19).replace("T", " ");
  return row([when, tool ?? "?", result, outcome?.durationMs ?? "", outcome?.approver ?? "", input]);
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
