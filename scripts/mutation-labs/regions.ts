// Mutates only the regions of a solution that a student writes.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Instrumented, instrument, type Range } from "./instrument.ts";

/** Gives every file of the folder, with or without mutants. */
export async function instrumentRegions(sourceDir: string): Promise<Instrumented> {
  const source = new Map(
    readdirSync(sourceDir, { recursive: true, encoding: "utf8" })
      .filter((name) => statSync(join(sourceDir, name)).isFile())
      .map((name) => [name, readFileSync(join(sourceDir, name), "utf8")]),
  );
  const result = await instrument(
    [...source]
      .map(([name, content]) => ({ name, content, mutate: regionsOf(content) }))
      .filter(({ mutate }) => mutate.length > 0),
  );
  return { ...result, files: new Map([...source, ...result.files]) };
}

function regionsOf(text: string): Range[] {
  const startOfLineAt = (offset: number) => ({ line: text.slice(0, offset).split("\n").length - 1, column: 0 });
  return [...text.matchAll(/\/\/ #region (?:exercise|solution-only)\b.*?\/\/ #endregion/gs)].map((region) => ({
    start: startOfLineAt(region.index),
    end: startOfLineAt(region.index + region[0].length),
  }));
}
