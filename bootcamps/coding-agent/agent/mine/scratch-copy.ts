// A student's code may be wrong, so --mine works on a copy without the protected files, and offers its diff at the end.
import * as fs from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { AgentError } from "@coding-agent/agent/errors";
import { readPolicy, settingsOf } from "@coding-agent/agent/policy";
import type { Session } from "@coding-agent/agent/session";
import type { Terminal } from "@coding-agent/agent/terminal";
import { commandFor, forUser, sayHowToUndo, type Workspace } from "@coding-agent/agent/workspace";
import {
  type ActionPolicy,
  type Checkpoints,
  type Executor,
  type FileRules,
  listFiles,
  type Policy,
} from "@coding-agent/tools";
import { type Baseline, diffOfCopy, isExecutable, sha256 } from "./copy-diff.ts";

const WHOLE_TREE = { maxEntries: 20_000, maxDepth: 100 };
const MAX_NAMED = 10;
const MAX_BYTES = 500 * 1024 * 1024;
/** These folders are too large to copy, but a project's tests need them. The copy links to them. */
const LINKED = ["node_modules", ".venv"];

export async function onScratchCopy(session: Session, stateDir: string, terminal: Terminal): Promise<Workspace> {
  const { root, policy } = session.state;
  const [copy, record] = [join(session.dir, "copy"), join(session.dir, "copy.json")];
  const parsed = await readPolicy({ root, policy, stateDir });
  const { protect, unprotect, readOnly, hardLinks } = parsed?.files ?? {};
  const rules: FileRules = { protect, unprotect, readOnly, hardLinks, reserved: insideOf(root, [stateDir, policy]) };

  // A session that was killed, or whose diff was declined, goes on with the copy that it has.
  if (!fs.existsSync(record)) {
    fs.writeFileSync(`${record}.tmp`, JSON.stringify({ version: 1, ...(await makeCopy(root, copy, rules)) }));
    fs.renameSync(`${record}.tmp`, record);
  }
  const baseline: Baseline = JSON.parse(fs.readFileSync(record, "utf8"));
  terminal.say(
    "Working on a copy. Your folder changes only if you say so at the end.",
    "在副本上工作；最后经你同意，才会改动你的目录。",
    "dim",
  );

  /** The copy's changes as one patch, and the paths that a patch cannot carry over. */
  async function compare(): Promise<{ patch: string; left: string[] }> {
    const paths = await filesIn(copy, rules);
    const { patch, left } = await diffOfCopy({ root, copy, baseline, paths }, { rules, stateDir });
    const compared = new Set([...paths, ...baseline.files.map(([path]) => path)]);
    // No ignored file was copied, so any that is here is new. It may be a build's output, or work that must not vanish.
    const { entries } = await listFiles(copy, ".", { ...WHOLE_TREE, rules, gitignore: false });
    const ignored = entries.filter(({ path, type }) => type === "file" && !compared.has(path)).map(({ path }) => path);
    return { patch, left: [...left, ...ignored.slice(0, MAX_NAMED), ...(ignored.length > MAX_NAMED ? ["…"] : [])] };
  }

  async function finish(): Promise<void> {
    const { patch, left } = await compare();
    if (patch) terminal.diff(patch);
    else if (left.length === 0) terminal.say("No file was changed.", "没有改动任何文件。", "dim");
    if (left.length > 0) {
      terminal.say(
        `Not in this diff, because you have changed them too, or they are ignored, read-only or not UTF-8 text: ${left.join(", ")}`,
        `以下文件不在 diff 里，因为你也改过它们，或它们被忽略、只读、不是 UTF-8 文本：${left.join("、")}`,
        "yellow",
      );
    }
    const question = terminal.t("Apply this to your folder? [y/N]", "把这些改动应用到你的目录吗？[y/N]");
    const isApplied = patch !== "" && (await terminal.ask(question)).yes;
    if (isApplied) {
      const apply = async (executor: Executor & Checkpoints) => {
        session.state.checkpoint ??= await executor.checkpoint();
        session.save();
        const { ok, text } = await executor.execute({ tool: "apply_patch", input: { patch } });
        if (!ok) throw new AgentError(text, text);
      };
      // The patch holds the files' real text, which masking would hide from it.
      await forUser(session, stateDir, apply, false);
      terminal.say("Applied.", "已应用。", "green");
      sayHowToUndo(session, terminal);
    }
    if (left.length > 0 || (patch && !isApplied)) {
      const command = commandFor(session, "--resume");
      terminal.say(
        `The copy is kept in ${copy}\nTo go on with it: ${command}`,
        `副本保留在 ${copy}\n要接着用它：${command}`,
        "dim",
      );
    } else {
      for (const path of [record, copy]) fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  const undo = new AgentError(
    "Your folder is untouched so far. Say no at the end.",
    "你的目录还没有被改动，最后选择不应用即可。",
  );
  return {
    options: {
      root: copy,
      policy: seeingLinks(parsed, root),
      stateDir: join(session.dir, "copy-state"),
      audit: join(stateDir, "audit.ndjson"),
    },
    diff: async () => (await compare()).patch,
    undo: () => Promise.reject(undo),
    finish,
  };
}

async function makeCopy(root: string, copy: string, rules: FileRules): Promise<Baseline> {
  const files = (await filesIn(root, rules)).map((path) => ({ path, stats: fs.lstatSync(join(root, path)) }));
  if (files.reduce((sum, { stats }) => sum + stats.size, 0) > MAX_BYTES) throw tooLarge();
  fs.rmSync(copy, { recursive: true, force: true });
  fs.mkdirSync(copy);
  const baseline: Required<Baseline> = { files: [], executable: [] };
  for (const { path, stats } of files) {
    if (rules.hardLinks === "refuse" && stats.nlink > 1) continue;
    const bytes = fs.readFileSync(join(root, path));
    fs.mkdirSync(dirname(join(copy, path)), { recursive: true });
    fs.writeFileSync(join(copy, path), bytes, { mode: stats.mode });
    // The umask has taken bits from that mode, and a moved file is later recognised by them.
    fs.chmodSync(join(copy, path), stats.mode);
    baseline.files.push([path, sha256(bytes)]);
    if (isExecutable(stats)) baseline.executable.push(path);
  }
  for (const name of LINKED.filter((name) => fs.existsSync(join(root, name)) && !fs.existsSync(join(copy, name)))) {
    fs.symlinkSync(join(root, name), join(copy, name), "junction");
  }
  return baseline;
}

/** Lets each sandboxed command read the linked folders. They lie outside the copy, where a sandbox shows nothing. */
function seeingLinks(policy: Policy | undefined, root: string): Policy | undefined {
  const { actions = {} } = settingsOf<{ actions: Record<string, ActionPolicy> }>(policy, "run_command");
  const sandboxed = Object.values(actions).filter(({ sandbox }) => sandbox);
  if (typeof policy?.tools.run_shell === "string") policy.tools.run_shell = { mode: policy.tools.run_shell };
  for (const action of [...sandboxed, settingsOf<ActionPolicy>(policy, "run_shell")]) {
    const sandbox = typeof action.sandbox === "object" ? action.sandbox : {};
    action.sandbox = { ...sandbox, readOnly: [...(sandbox.readOnly ?? []), ...LINKED.map((name) => join(root, name))] };
  }
  return policy;
}

/** What the model could list: nothing ignored, nothing protected, and no link. */
async function filesIn(root: string, rules: FileRules): Promise<string[]> {
  const { entries, truncated } = await listFiles(root, ".", { ...WHOLE_TREE, rules });
  if (truncated) throw tooLarge();
  return entries.flatMap(({ path, type }) => (type === "file" ? [path] : []));
}

/** Those of `paths` that lie inside `root`, relative to it. The policy and the state folder must not be copied. */
function insideOf(root: string, paths: (string | undefined)[]): string[] {
  const routes = paths.flatMap((path) => (path ? [relative(root, fs.realpathSync.native(path))] : []));
  return routes
    .filter((route) => !isAbsolute(route) && route.split(sep)[0] !== "..")
    .map((route) => route.replaceAll(sep, "/"));
}

function tooLarge(): AgentError {
  return new AgentError(
    "--mine copies at most 20,000 files and 500 MiB. Give a smaller folder as --root.",
    "--mine 最多复制 20,000 个文件、500 MiB。请用 --root 指定小一些的目录。",
  );
}
