// Joins the instrumented source and the test files into one script, which a worker can run afresh in milliseconds.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";

export const PACKAGE = fileURLToPath(new URL("../../packages/tools", import.meta.url));

/** Stryker's switches read one global. With these in their place, each run of the script has a mutant of its own. */
const OWN_SWITCHES = "stryCov_9fa48 = mutationProbe.cover; stryMutAct_9fa48 = mutationProbe.isActive;";

/** Stryker writes an expression as `(cover(ids), expression)`. As a call, that also shows the probe its value. */
function withProbe(mutated: string): string {
  return OWN_SWITCHES + mutated.replace(/: (?=\(stryCov_9fa48\([^)]*\),)/g, ": mutationProbe.note");
}

/** The script is CommonJS. It exports a function for each test file, which loads that file. */
export async function bundle(instrumented: Map<string, string>, testFiles: string[]): Promise<string> {
  const swapSource: Plugin = {
    name: "instrumented",
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const mutated = instrumented.get(relative(PACKAGE, path));
        const text = mutated?.includes("stryCov_9fa48") ? withProbe(mutated) : readFileSync(path, "utf8");
        return { loader: "ts", contents: text.replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))) };
      }),
  };
  const entries = testFiles.map((file) => `exports[${JSON.stringify(file)}] = () => require("./${file}");`);
  const { outputFiles } = await build({
    stdin: { contents: entries.join("\n"), resolveDir: PACKAGE },
    bundle: true,
    write: false,
    format: "cjs",
    platform: "node",
    packages: "external",
    supported: { "dynamic-import": false },
    logLevel: "error",
    plugins: [swapSource],
  });
  return `"use strict";${outputFiles[0]?.text}`;
}
