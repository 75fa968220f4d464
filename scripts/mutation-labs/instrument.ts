// Has Stryker write every mutant of a solution's regions into one copy of it, each behind a switch.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { importOnDemand } from "../on-demand.ts";

export interface Mutant {
  id: string;
  file: string;
  line: number;
  original: string;
  replacement: string;
}

export interface Instrumented {
  /** By path in the source folder. */
  files: Map<string, string>;
  mutants: Mutant[];
  /** How many mutants a "Stryker disable" comment left out. */
  ignored: number;
}

/** Stryker counts lines and columns from 0. */
type Range = Record<"start" | "end", { line: number; column: number }>;
type SourceFile = { name: string; content: string };

/** As much of Stryker as is used here. Its own types are not installed. */
interface Stryker {
  Instrumenter: new (
    logger: object,
  ) => {
    instrument(
      files: (SourceFile & { mutate: Range[] })[],
      options: object,
    ): Promise<{
      files: SourceFile[];
      mutants: { id: string; fileName: string; location: Range; replacement: string; status?: string }[];
    }>;
  };
}

const SILENT = { info() {}, debug() {}, warn() {}, isDebugEnabled: () => false };

export async function instrument(sourceDir: string): Promise<Instrumented> {
  const source = new Map(
    readdirSync(sourceDir, { recursive: true, encoding: "utf8" })
      .filter((name) => statSync(join(sourceDir, name)).isFile())
      .map((name) => [name, readFileSync(join(sourceDir, name), "utf8")]),
  );
  const marked = [...source]
    .map(([name, content]) => ({ name, content, mutate: regionsOf(content) }))
    .filter(({ mutate }) => mutate.length > 0);

  const { Instrumenter } = await importOnDemand<Stryker>("@stryker-mutator/instrumenter", "9.6.1");
  const result = await new Instrumenter(SILENT).instrument(marked, {
    plugins: null,
    excludedMutations: [],
    ignorers: [],
  });
  const mutants = result.mutants
    .filter(({ status }) => status !== "Ignored")
    .map(({ id, fileName: file, location, replacement }) => {
      const original = textAt(source.get(file) ?? "", location);
      return { id, file, line: location.start.line + 1, original, replacement };
    });
  const files = new Map([...source, ...result.files.map(({ name, content }) => [name, content] as const)]);
  return { files, mutants, ignored: result.mutants.length - mutants.length };
}

function regionsOf(text: string): Range[] {
  const startOfLineAt = (offset: number) => ({ line: text.slice(0, offset).split("\n").length - 1, column: 0 });
  return [...text.matchAll(/\/\/ #region (?:exercise|solution-only)\b.*?\/\/ #endregion/gs)].map((region) => ({
    start: startOfLineAt(region.index),
    end: startOfLineAt(region.index + region[0].length),
  }));
}

function textAt(text: string, { start, end }: Range): string {
  const lines = text.split("\n").slice(start.line, end.line);
  return [...lines, text.split("\n")[end.line]?.slice(0, end.column)].join("\n").slice(start.column);
}
