// What students and lab authors wait for, beside running a lab's tests by hand. Lab 08 must be unsolved.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { CHECKOUT, compare, printHeader, runToEnd } from "./measure.ts";

const LAB = "bootcamps/coding-agent/labs/08-safe-file-tools";
/** The least time in which a student makes another edit. */
const TYPING_MS = 2000;

const testStarter = () => runToEnd(["pnpm", "--dir", `${LAB}/starter`, "test"], { status: 1 });

export async function benchCourse(): Promise<void> {
  printHeader("Work", "Beside", "Ours", "Peer", "Ratio", "Target", "");
  await compare({
    work: "`pnpm lab check 08`",
    beside: "its starter's `test` script",
    target: 1.25,
    rounds: 7,
    ours() {
      const output = runToEnd(["pnpm", "lab", "check", "08", "--lang", "en"], { status: 1 });
      if (!output.includes("0 of 5 passed")) throw new Error(output);
    },
    peer: testStarter,
  });
  await benchWatch();
  await compare({
    work: "`verify:lesson 08`, pitfalls included",
    beside: "its starter and solution tests, by hand",
    target: 1.25,
    rounds: 7,
    ours: () => runToEnd(["pnpm", "verify:lesson", "08"]),
    peer() {
      testStarter();
      runToEnd(["pnpm", "--dir", `${LAB}/solution`, "test"]);
    },
  });
}

async function benchWatch(): Promise<void> {
  const watch = spawn("pnpm", ["lab", "watch", "08", "--lang", "en"], {
    cwd: CHECKOUT,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: watch.stdout })[Symbol.asyncIterator]();
  const result = async () => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.includes("0 of 5 passed")) return;
      if (/ passed\.$|No test counts/.test(line.value)) throw new Error(line.value);
    }
    throw new Error("lab watch ended");
  };
  const file = join(CHECKOUT, LAB, "starter", "src", "index.ts");
  try {
    await result();
    await compare({
      work: "`lab watch`, from save to result",
      beside: "the same",
      target: 0.5,
      rounds: 7,
      ours() {
        writeFileSync(file, readFileSync(file));
        return result();
      },
      rest: () => sleep(TYPING_MS),
      peer: testStarter,
    });
  } finally {
    watch.stdin.end("q");
    if (watch.exitCode === null) await once(watch, "exit");
  }
}
