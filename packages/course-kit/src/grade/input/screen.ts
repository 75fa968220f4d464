// Tries the parser on students' code in another process first. The parser is native code, so one file of 100,000
// brackets would otherwise crash the marking of the whole class.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { runProcess } from "@coding-agent/tools/internal";
import { CourseError } from "../../lab/files.ts";
import type { Findings } from "./search.ts";
import { isUntouched } from "./starters.ts";

type File = [path: string, text: string];

/** Prints a dot when it is ready, and one for each file. Stringifying overflows long before the parser does. */
const TRY_PARSER = `
import { writeSync } from "node:fs";
import { json } from "node:stream/consumers";
import { parseSync } from "vite";
const files = await json(process.stdin);
writeSync(1, ".");
for (const [path, text] of files) {
  JSON.stringify(parseSync(path, text).program, (_, value) => (typeof value === "bigint" ? 0 : value));
  writeSync(1, ".");
}`;
const TIMEOUT_MS = 60_000;

/** Gives each candidate an `error` if it cannot safely be parsed, or else finds out whether it is `untouched`. */
export async function screenCode(findings: Findings[]): Promise<void> {
  const candidates = findings.flatMap((each) => each.candidates).filter(({ error }) => !error);
  const written = candidates.flatMap(({ code, starter }) =>
    [...code].filter(([path, text]) => !path.endsWith(".json") && starter?.files.get(path) !== text),
  );
  const unsafe = await unparsable(written);
  for (const candidate of candidates) {
    const { code, starter, record } = candidate;
    const [path] = [...code].find(([, text]) => unsafe.has(text)) ?? [];
    if (path) {
      candidate.error = { en: `${path} is nested too deeply to be parsed.`, zh: `${path} 嵌套得太深，无法解析。` };
    } else candidate.untouched = starter && isUntouched(code, starter, record);
  }
}

async function unparsable(files: File[]): Promise<Set<string>> {
  const unsafe = new Set<string>();
  let rest = files;
  while (rest.length > 0) {
    const { stdout, stderr } = await runProcess({
      argv: [process.execPath, "--input-type=module", "-e", TRY_PARSER],
      input: [Buffer.from(JSON.stringify(rest))],
      cwd: dirname(fileURLToPath(import.meta.url)),
      env: process.env,
      timeoutMs: TIMEOUT_MS,
      maxOutputBytes: 2 ** 24,
    });
    const parsed = stdout.length - 1;
    if (parsed < 0) throw new CourseError(`The parser did not start: ${stderr}`);
    // Only the first file of a run is blamed, because the others may have used up the time.
    if (parsed === 0) unsafe.add((rest[0] as File)[1]);
    rest = rest.slice(parsed || 1);
  }
  return unsafe;
}
