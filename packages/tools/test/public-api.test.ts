import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import { BUILT_IN_TOOLS } from "../src/executor/calls.ts";
import { executorOn } from "./support/fixtures.ts";

const manifestUrl = new URL("../package.json", import.meta.url);
const files = new Map<string, ReturnType<typeof readDeclarations>>();

const path = (name: string) => fileURLToPath(new URL(name, manifestUrl));
const config = ts.getParsedCommandLineOfConfigFile(path("tsconfig.build.json"), { removeComments: true }, ts.sys);
const program = ts.createProgram([path("src/index.ts"), path("src/hosts/ai-sdk.ts")], config.options);

/** A source file as its .d.ts has it: what it declares, and the names that it takes from our other files. */
function readDeclarations(url: URL) {
  let outputText = "";
  program.emit(program.getSourceFile(fileURLToPath(url)), (_, text) => (outputText = text), undefined, true);
  const own = new Map<string, string>();
  const taken = new Map<string, URL>();
  const exported: string[] = [];
  for (const statement of ts.createSourceFile("a.d.ts", outputText, ts.ScriptTarget.Latest, true).statements) {
    const { moduleSpecifier, exportClause, importClause, name, declarationList } = statement;
    const elements = (exportClause ?? importClause?.namedBindings)?.elements ?? [];
    const names = [...elements, ...(declarationList?.declarations ?? (name ? [statement] : []))].map(
      ({ name }) => name.text,
    );
    if (statement.getText().startsWith("export")) exported.push(...names);
    for (const name of names) {
      if (!moduleSpecifier) own.set(name, statement.getText().replace(/^(export )?(declare )?/, ""));
      else if (moduleSpecifier.text.startsWith(".")) taken.set(name, new URL(moduleSpecifier.text, url));
    }
  }
  return { own, taken, exported };
}

function declarationsOf(url: URL) {
  if (!files.has(url.href)) files.set(url.href, readDeclarations(url));
  return files.get(url.href);
}

/** Adds a name's declaration, and every declaration that it mentions. */
function collect(url: URL, name: string, found: Set<string>) {
  const { own, taken } = declarationsOf(url);
  if (taken.has(name)) return collect(taken.get(name), name, found);
  const text = own.get(name);
  if (!text || found.has(text)) return;
  found.add(text);
  for (const [mentioned] of text.matchAll(/\b[A-Z]\w+|(?<=typeof )\w+/g)) collect(url, mentioned, found);
}

test("the public exports and their types change only on purpose (accept with vitest -u)", async () => {
  const entries = Object.entries(JSON.parse(readFileSync(manifestUrl, "utf8")).exports).filter(
    ([, target]) => target.types,
  );
  const found = new Set<string>();
  const lists = entries.map(([entry, target]) => {
    const url = new URL(target["coding-agent-source"], manifestUrl);
    const names = declarationsOf(url).exported.toSorted();
    for (const name of names) collect(url, name, found);
    return `"${entry}" exports:\n  ${names.join("\n  ")}`;
  });
  await expect(`${[...lists, ...[...found].sort()].join("\n\n")}\n`).toMatchFileSnapshot("public-api.txt");
});

test("so do the tools' names, inputs and results", async () => {
  const { executor } = await executorOn();
  const keys = ({ properties, required = [] }) =>
    Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
  const lines = executor
    .describe()
    .map(
      ({ name, inputSchema, outputSchema }) =>
        `${name}(${keys(inputSchema).join(", ")}): ${keys(outputSchema).join(", ")}\n`,
    );
  await expect(lines.join("")).toMatchFileSnapshot("public-tools.txt");
});

test("the types of `execute` have the same keys as the tools' schemas", () => {
  const checker = program.getTypeChecker();
  const calls = program.getSourceFile(path("src/executor/calls.ts")).statements.find(ts.isInterfaceDeclaration);
  const typeOf = (owner, key) => checker.getTypeOfSymbol(owner.getProperty(key));
  const typed = (type) => type.getProperties().map(({ name, flags }) => [name, !!(flags & ts.SymbolFlags.Optional)]);
  const checked = ({ shape }) => Object.entries(shape).map(([key, field]) => [key, field.safeParse(undefined).success]);
  for (const tool of BUILT_IN_TOOLS) {
    const call = typeOf(checker.getTypeAtLocation(calls), tool.name);
    expect(typed(typeOf(call, "input")).sort(), tool.name).toEqual(checked(tool.input).sort());
    expect(typed(typeOf(call, "result")).sort(), tool.name).toEqual(checked(tool.output).sort());
  }
});
