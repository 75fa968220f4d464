// Has Stryker write every mutant of a source file into one copy of it, each behind a switch.
import { importOnDemand } from "../on-demand.ts";

export interface Mutant {
  id: string;
  file: string;
  line: number;
  original: string;
  replacement: string;
}

export interface Instrumented {
  /** By name. */
  files: Map<string, string>;
  mutants: Mutant[];
  /** How many mutants a "Stryker disable" comment left out. */
  ignored: number;
}

/** Stryker counts lines and columns from 0. */
export type Range = Record<"start" | "end", { line: number; column: number }>;
type SourceFile = { name: string; content: string };
type MarkedFile = SourceFile & { mutate: Range[] | true };

/** As much of Stryker as is used here. Its own types are not installed. */
interface Stryker {
  Instrumenter: new (
    logger: object,
  ) => {
    instrument(
      files: MarkedFile[],
      options: object,
    ): Promise<{
      files: SourceFile[];
      mutants: { id: string; fileName: string; location: Range; replacement: string; status?: string }[];
    }>;
  };
}

const SILENT = { info() {}, debug() {}, warn() {}, isDebugEnabled: () => false };

export async function instrument(marked: MarkedFile[]): Promise<Instrumented> {
  const source = new Map(marked.map(({ name, content }) => [name, content]));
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
  const files = new Map(result.files.map(({ name, content }) => [name, content]));
  return { files, mutants, ignored: result.mutants.length - mutants.length };
}

export function describeMutant({ file, line, original, replacement }: Mutant): string {
  const brief = (code: string) => code.replace(/\s+/g, " ").replace(/(?<=^.{70}).+/, "…");
  return `  survived ${file}:${line}  ${brief(original)}  →  ${brief(replacement)}`;
}

function textAt(text: string, { start, end }: Range): string {
  const lines = text.split("\n").slice(start.line, end.line);
  return [...lines, text.split("\n")[end.line]?.slice(0, end.column)].join("\n").slice(start.column);
}
