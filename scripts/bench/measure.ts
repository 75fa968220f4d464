import { equal } from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const AGENT_TOOLS = fileURLToPath(new URL("../../packages/tools/bin/agent-tools.js", import.meta.url));

export interface Contest {
  work: string;
  beside: string;
  /** The highest ratio of our median to the peer's that meets the target. */
  target: number | undefined;
  rounds: number;
  ours: () => unknown;
  peer: () => unknown;
  /** Runs after ours, untimed, so that what ours leaves running does not slow the peer. */
  rest?: () => unknown;
  /** Runs before each side, untimed. */
  pause?: () => unknown;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function showMs(ms: number): string {
  if (ms < 1) return `${Math.round(ms * 1000)} µs`;
  return ms < 1000 ? `${Number(ms.toPrecision(3))} ms` : `${(ms / 1000).toFixed(2)} s`;
}

export function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeader(...titles: string[]): void {
  console.log();
  printRow(...titles);
  printRow(...titles.map(() => "---"));
}

export function verdict(isMet: boolean): string {
  return isMet ? "met" : "**missed**";
}

/** Runs both sides in turn, so that whatever else the machine does falls on both. The first fifth only warms up. */
export async function compare({ work, beside, target, rounds, ours, peer, rest, pause }: Contest): Promise<void> {
  const times = { ours: [] as number[], peer: [] as number[] };
  for (let round = -Math.ceil(rounds / 5); round < rounds; round++) {
    await pause?.();
    const ourTime = await timed(ours);
    await rest?.();
    await pause?.();
    const peerTime = await timed(peer);
    if (round < 0) continue;
    times.ours.push(ourTime);
    times.peer.push(peerTime);
  }
  const ratio = median(times.ours) / median(times.peer);
  const figures = [showMs(median(times.ours)), showMs(median(times.peer)), `${ratio.toFixed(2)}×`];
  printRow(work, beside, ...figures, ...(target ? [`≤ ${target}×`, verdict(ratio <= target)] : ["", ""]));
}

/** Runs a program to its end, and throws unless it exits as expected: a quick failure must not pass for speed. */
export function runToEnd(argv: [string, ...string[]], { cwd = CHECKOUT, status = 0, quiet = false } = {}): string {
  const [program, ...args] = argv;
  const result = spawnSync(program, args, {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", quiet ? "ignore" : "pipe", "pipe"],
  });
  equal(result.status, status, `${argv.join(" ")}\n${result.error ?? result.stderr}`);
  return `${result.stdout ?? ""}${result.stderr}`;
}
