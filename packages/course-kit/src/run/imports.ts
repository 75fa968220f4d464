// Parses a student's code for its imports and syntax errors, without running it.
import { posix } from "node:path";
import { type ESTree, parseSync, Visitor } from "vite";
import type { SourceFiles } from "../lab/files.ts";
import { locationAt, type SourceLocation, STARTER_SOURCE } from "./problem.ts";

export interface Import {
  /** Undefined when it is only known at run time. */
  from: string | undefined;
  /** `*` stands for the whole module. */
  names: string[];
  /** Whether it is a relative path that stays in the source folder. */
  local: boolean;
  place: SourceLocation;
}

export interface Scan {
  imports: Import[];
  syntaxErrors: { message: string; place: SourceLocation }[];
}

/** What `index.ts` imports, directly or through other files. A scratch file that nothing imports is left out. */
export function scanSource(files: SourceFiles): Scan {
  const scan: Scan = { imports: [], syntaxErrors: [] };
  const reached = new Set(["index.ts"]);
  for (const path of reached) {
    const text = files.get(path);
    if (text === undefined || path.endsWith(".json")) continue;
    const at = (offset: number) =>
      locationAt(`${STARTER_SOURCE}/${path}`, text, text.slice(0, offset).split("\n").length);

    const { program, errors } = parseSync(path, text, { sourceType: "module" });
    const [error] = errors;
    if (error) scan.syntaxErrors.push({ message: error.message, place: at(error.labels[0]?.start ?? 0) });

    visitImports(program, (node, from, names) => {
      const target = from?.startsWith(".") ? posix.join(posix.dirname(path), from) : undefined;
      // Backslashes, escapes and queries mean different things to different resolvers.
      const local = target !== undefined && !target.startsWith("..") && !/[\\%?#]/.test(from ?? "");
      scan.imports.push({ from, names, local, place: at(node.start) });
      if (local) for (const file of filesMeantBy(target, files)) reached.add(file);
    });
  }
  return scan;
}

/** Every file that a resolver might pick: it adds or swaps the extension, and may ignore case. */
function filesMeantBy(target: string, files: SourceFiles): string[] {
  const stem = (path: string) => path.toLowerCase().replace(/(\.[cm]?[jt]s)+$/, "");
  const stems = [stem(target), stem(posix.join(target, "index"))];
  return [...files.keys()].filter((path) => stems.includes(stem(path)));
}

type Found = (node: ESTree.Span, from: string | undefined, names: string[]) => void;

function visitImports(program: ESTree.Program, found: Found): void {
  const nameOf = (name: ESTree.ModuleExportName) => (name.type === "Literal" ? name.value : name.name);
  const literal = (node?: ESTree.Node) => (node?.type === "Literal" ? String(node.value) : undefined);
  new Visitor({
    ImportDeclaration(node) {
      if (node.importKind === "type") return;
      const names = node.specifiers.map((each) => (each.type === "ImportSpecifier" ? nameOf(each.imported) : "*"));
      found(node, node.source.value, names);
    },
    ExportNamedDeclaration(node) {
      const names = node.specifiers.map((each) => nameOf(each.local));
      if (node.source && node.exportKind !== "type") found(node, node.source.value, names);
    },
    ExportAllDeclaration(node) {
      if (node.exportKind !== "type") found(node, node.source.value, ["*"]);
    },
    ImportExpression: (node) => found(node, literal(node.source), ["*"]),
    TSExternalModuleReference: (node) => found(node, node.expression.value, ["*"]),
    CallExpression(node) {
      const { callee } = node;
      if (callee.type === "Identifier" && callee.name === "require") found(node, literal(node.arguments[0]), ["*"]);
    },
    MemberExpression(node) {
      const { object, property } = node;
      if (object.type === "MetaProperty" && "name" in property && property.name === "glob") found(node, undefined, []);
    },
  }).visit(program);
}
