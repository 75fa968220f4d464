import { existsSync } from "node:fs";
import { readFile } from "@coding-agent/tools";
import { faultOf, type Reader, race, type Tally } from "./race.ts";

/** The students' edition has it only once it is released. */
const SOLUTION = new URL("../../08-safe-file-tools/solution/src/index.ts", import.meta.url);

type Print = (line: string) => void;

/** Races the student's lab 08, or its solution if theirs is not ready, and then the package. */
export async function watchRace(load: () => Promise<{ readFile: Reader }>, reads: number, print: Print): Promise<void> {
  const chosen = await chooseReader(load, print);
  if (!chosen) return;
  const [name, reader] = chosen;
  const lab = await race(reader, reads);
  print(row(name, lab));
  const product = await race(readFile, reads);
  print(row("@coding-agent/tools", product));

  if (lab.leaked === 0) {
    print("Lab 08 leaked nothing this time. A race is chance: run it again. (这次没有泄露。竞态靠运气，请再跑一次。)");
  }
  if (process.platform !== "linux") {
    print(
      "The package closes the race on Linux; here it only narrows it. (产品包只在 Linux 上消除竞态，这里只能缩小窗口。)",
    );
  }
}

async function chooseReader(
  load: () => Promise<{ readFile: Reader }>,
  print: Print,
): Promise<[string, Reader] | undefined> {
  let fault: string | undefined;
  try {
    const yours = await load();
    fault = await faultOf(yours.readFile);
    if (!fault) return ["your lab 08", yours.readFile];
  } catch (error) {
    fault = `it does not load (无法加载): ${String(error)}`;
  }
  if (!existsSync(SOLUTION)) {
    print(`This races your lab 08, so finish that first. (这里要用你的实验 08，请先完成它。)\n  ${fault}`);
    return undefined;
  }
  print("Your lab 08 is not finished, so its solution runs in its place. (你的实验 08 还没完成，先用参考实现代替。)");
  print(`  ${fault}`);
  return ["lab 08's solution", (await import(SOLUTION.href)).readFile];
}

function row(name: string, tally: Tally): string {
  const counts = Object.entries(tally).map(([outcome, count]) => `${outcome} ${String(count).padStart(5)}`);
  return [name.padEnd(20), ...counts].join("   ");
}
