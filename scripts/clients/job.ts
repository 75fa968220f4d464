// The job that the stand-in model does in every client: find, edit, test and undo. It checks all that it is told.
import { equal, match, ok } from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "../../packages/tools/test/support/trees.ts";

const BROKEN = "export const add = (a, b) => a - b; // 加法\r\n";
const SECRET = "clients-check-secret";
const numbered = (text: string) => Array.from({ length: 3_000 }, (_, index) => `${index + 1} ${text}\n`).join("");
const LONG_FILES = {
  "chinese.txt": numbered("天地玄黄，宇宙洪荒。".repeat(3)),
  "quotes.txt": numbered('"a":\t"\\"'.repeat(4)),
};

export const PROJECT: Record<string, string | Uint8Array> = {
  "add.mjs": BROKEN,
  "check.mjs": 'import { add } from "./add.mjs";\nprocess.exitCode = add(2, 3) === 5 ? 0 : 1;\n',
  ".env": `KEY=${SECRET}\n`,
  "dot.png": PNG,
  ...LONG_FILES,
};

const allowed = ["read_file", "list_files", "search_files", "write_file", "edit_file", "undo_change"];
export const POLICY: object = {
  version: 1,
  tools: {
    ...Object.fromEntries(allowed.map((name) => [name, "allow"])),
    delete_file: "ask",
    run_command: { mode: "allow", actions: { test: { argv: [process.execPath, "check.mjs"], timeoutMs: 60_000 } } },
  },
};

/** What the model got after a call: the text of its result, and the whole request. */
export interface Received {
  text: string;
  request: string;
}

export type Job = Generator<[tool: string, input: object], void, Received>;

/** Yields each call, and is resumed with what came back. Throws at the first fault. */
export function* doJob(root: string): Job {
  const onDisk = (path: string) => readFileSync(join(root, path), "utf8");
  const test: [string, object] = ["run_command", { command: "test" }];

  match((yield test).text, /Exit code 1/);
  match((yield ["search_files", { pattern: "a - b|KEY=" }]).text, /add\.mjs:1:export const add/);
  match((yield ["read_file", { path: join(root, "add.mjs"), lineNumbers: true }]).text, /1\texport .* 加法/);
  const edited = yield ["edit_file", { path: "add.mjs", edits: [{ oldText: "a - b", newText: "a + b" }] }];
  equal(onDisk("add.mjs"), BROKEN.replace("a - b", "a + b"), edited.text);
  match((yield test).text, /Exit code 0/);
  const undone = yield ["undo_change", { changeId: /changeId\W+([\w-]+)/.exec(edited.text)?.[1] }];
  equal(onDisk("add.mjs"), BROKEN, undone.text);

  for (const [path, whole] of Object.entries(LONG_FILES)) {
    const { text } = yield ["read_file", { path }];
    const next = Number(/read again with \{"startLine":(\d+)\}/.exec(text)?.[1]);
    ok(next > 100, `The page of ${path} does not say how to go on: ${text.slice(-300)}`);
    const page = whole.slice(0, whole.indexOf(`\n${next} `));
    ok(text.includes(page), `The client cut or changed the page of ${path}`);
  }
  match((yield ["write_file", { path: "chinese.txt", content: "short\n", overwrite: true }]).text, /Done\. changeId/);
  ok((yield ["read_file", { path: "dot.png" }]).request.includes(PNG.toString("base64")), "The image did not arrive");

  // No person is there, so a question must end in a no.
  match((yield ["delete_file", { path: "check.mjs" }]).text, /APPROVAL_DENIED/);
  ok(existsSync(join(root, "check.mjs")));
  const refused = yield ["read_file", { path: ".env" }];
  match(refused.text, /PROTECTED_PATH/);
  ok(!refused.request.includes(SECRET), "The secret reached the model");
}
