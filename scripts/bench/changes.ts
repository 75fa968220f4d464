// The changes that are hardest on time and memory, each at one size and at ten times it.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { printHeader, printRow, runToEnd, showMs, verdict } from "./measure.ts";

const JOB = fileURLToPath(new URL("changes-job.js", import.meta.url));
const WORK = {
  overlap: "Refuse 1,000 overlapping `replaceAll` edits of 400 kB",
  hunks: "10,000 hunks in a file with no final newline",
  repetitive: "`NO_MATCH` in 4 MB of repetitive text",
  largeHunk: "A 12 MB hunk of 2,000,000 lines",
  files: "A patch of 1,000 files",
  moveFolder: "Move a folder of 10,000 files",
  deleteFolder: "Delete a folder of 10,000 files",
};

export async function benchHardChanges(scratch: string): Promise<void> {
  const run = (job: string, size: number): { ms: number; peakMb: number } => {
    const output = runToEnd([process.execPath, JOB, job, mkdtempSync(join(scratch, "change-")), String(size)]);
    return JSON.parse(/^\{"ms".*/m.exec(output)?.[0] ?? "");
  };
  printHeader("Work", "A tenth of it", "Time", "Growth (≤ 12×)", "Peak memory (< 300 MB)", "Targets");
  for (const [job, work] of Object.entries(WORK)) {
    const [tenth, whole] = [run(job, 1), run(job, 10)];
    const growth = whole.ms / tenth.ms;
    const isMet = growth <= 12 && whole.peakMb < 300;
    printRow(
      work,
      showMs(tenth.ms),
      showMs(whole.ms),
      `${growth.toFixed(1)}×`,
      `${Math.round(whole.peakMb)} MB`,
      verdict(isMet),
    );
  }
}
