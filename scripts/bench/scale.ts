import { equal } from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createExecutor } from "@coding-agent/tools";
import { FILES, makeAuditLog, makeLog, makeTree, NEEDLE, sourceText } from "./inputs.ts";
import { AGENT_TOOLS, median, printHeader, printRow, runToEnd, showMs, timed, verdict } from "./measure.ts";

const JOB = fileURLToPath(new URL("scale-job.js", import.meta.url));
const REPORT_PEAK = new URL("report-peak.js", import.meta.url).href;

const GROWTH_TITLES = [
  "Work",
  "At that size",
  "Ten times it",
  "Growth (≤ 12×)",
  "Memory over idle (< 100 MB)",
  "Longest stall (≤ 50 ms)",
  "Targets",
];

interface Reading {
  ms: number;
  peakMb: number;
  stallMs?: number;
}

/** The median time of a Node process, and the worst of its peak memory and of its longest hold on the event loop. */
async function measure(args: string[], rounds: number): Promise<Reading> {
  // Otherwise the system writes the new input to disk while we measure.
  if (process.platform !== "win32") runToEnd(["sync"]);
  const readings: Reading[] = [];
  for (let round = 0; round < rounds; round++) {
    let output = "";
    const argv: [string, ...string[]] = [process.execPath, "--import", REPORT_PEAK, ...args];
    const ms = await timed(() => (output = runToEnd(argv, { quiet: args[0] !== JOB })));
    const own = JSON.parse(/^\{"ms".*/m.exec(output)?.[0] ?? "{}");
    readings.push({ ms, peakMb: Number(/peak (\d+)\s*$/.exec(output)?.[1]) / 1024, ...own });
  }
  const worst = (key: keyof Reading) => Math.max(...readings.map((reading) => reading[key] ?? Number.NaN));
  return { ms: median(readings.map(({ ms }) => ms)), peakMb: worst("peakMb"), stallMs: worst("stallMs") };
}

/** `argsFor` prepares the input for a size: 0 is next to nothing, which gives the idle memory; then 1 and 10. */
async function grow(work: string, rounds: number, argsFor: (size: number) => string[]): Promise<void> {
  const [idle, once, tenfold] = [
    await measure(argsFor(0), 1),
    await measure(argsFor(1), rounds),
    await measure(argsFor(10), rounds),
  ];
  const [growth, megabytes] = [tenfold.ms / once.ms, tenfold.peakMb - idle.peakMb];
  const stall = tenfold.stallMs ? showMs(tenfold.stallMs) : "";
  const isMet = growth <= 12 && megabytes < 100 && (tenfold.stallMs || 0) <= 50;
  printRow(
    work,
    showMs(once.ms),
    showMs(tenfold.ms),
    `${growth.toFixed(1)}×`,
    `${Math.round(megabytes)} MB`,
    stall,
    verdict(isMet),
  );
}

export async function benchScale(scratch: string): Promise<void> {
  const fresh = () => mkdtempSync(join(scratch, "scale-"));
  printHeader(...GROWTH_TITLES);
  const trees = new Map([0, 1, 10].map((size) => [size, makeTree(fresh(), size * FILES || 20)]));
  await grow("List 20,000 files, result included", 5, (size) => [JOB, "list", `${trees.get(size)}`]);
  await grow("Search 20,000 files", 5, (size) => [JOB, "search", `${trees.get(size)}`, NEEDLE]);
  for (const tree of trees.values()) rmSync(tree, { recursive: true });
  await grow("Read the last line of a 100 MB log", 3, (size) => {
    const root = fresh();
    return [JOB, "window", root, String(makeLog(join(root, "log"), size * 102.4 || 2))];
  });
  await grow("`agent-tools audit`, 100,000 records", 3, (size) => {
    return [AGENT_TOOLS, "audit", "--audit", makeAuditLog(join(fresh(), "log"), size * 100_000 || 1)];
  });
}

export async function benchMarking(scratch: string): Promise<void> {
  const fromSource = ["--conditions=coding-agent-source", "--import=tsx"];
  printHeader(...GROWTH_TITLES);
  await grow("`lab grade`, 30 submissions", 1, (size) => {
    const folder = mkdtempSync(join(scratch, "class-"));
    runToEnd([process.execPath, ...fromSource, "scripts/bench/make-class.ts", folder, String(size * 30 || 1)]);
    const flags = ["--lesson", "08", "--timeout", "10", "--out", `${folder}-marks`];
    return [...fromSource, "scripts/lab.ts", "grade", folder, ...flags];
  });
}

export async function benchLargeChanges(scratch: string): Promise<void> {
  const root = join(scratch, "large");
  mkdirSync(root);
  const text = sourceText(10 * 2 ** 20);
  const edits = [1, 70_000, 150_000].map((line) => ({
    oldText: `value${String(line).padStart(7, "0")}`,
    newText: "renamed",
  }));
  const rewrite = (content: string) => ({ tool: "write_file", input: { path: "f", content, overwrite: true } });
  const requests = {
    "Three small edits": { tool: "edit_file", input: { path: "f", edits } },
    "Rewrite every line": rewrite(sourceText(10 * 2 ** 20, "other")),
    "Reverse its lines": rewrite(text.split("\n").reverse().join("\n")),
  };
  printHeader("A 10 MB file, preview and approval included", "Time");
  for (const [work, request] of Object.entries(requests)) {
    const times: number[] = [];
    for (let round = 0; round < 3; round++) {
      writeFileSync(join(root, "f"), text);
      // An executor from an earlier round would refuse to overwrite the file that was just reset.
      const executor = await createExecutor({ root, approve: ({ preview }) => preview.includes("@@") });
      times.push(await timed(async () => equal((await executor.execute(request)).error, undefined)));
      await executor.close();
    }
    printRow(work, showMs(median(times)));
  }
}
