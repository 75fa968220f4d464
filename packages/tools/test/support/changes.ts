// What the tests of changes share: an executor with every change tool, and a disk on which chosen calls fail.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { basename } from "node:path";
import { onTestFinished } from "vitest";
import { executorOn, type Tree } from "./fixtures.ts";

const CHANGE_TOOLS = ["write_file", "edit_file", "apply_patch", "move_file", "delete_file", "undo_change"];

/** The change tools have `mode`, and the tools that read are allowed. A person says yes, after `whileAsked`. */
export async function changing(tree: Tree, mode = "allow", entries = {}, options = {}) {
  const tools = {
    ...Object.fromEntries(CHANGE_TOOLS.map((name) => [name, mode])),
    read_file: "allow",
    list_changes: "allow",
    ...entries,
  };
  const person = { asked: [], whileAsked() {} };
  const approve = (question) => {
    person.asked.push(question);
    person.whileAsked();
    return true;
  };
  return { ...(await executorOn(tree, { policy: { version: 1, tools }, approve, ...options })), person };
}

/** Ids differ from run to run. */
export const withoutIds = (text: string) => text.replace(/\b0[\da-z]{8}[\da-f]{4}\b/g, "ID");

export const systemError = (code: string) => Object.assign(new Error(code), { code, errno: -1 });

/** Calls `before` ahead of each real call of an fs function, until the test ends or the result is called. */
export function beforeCall(name: string, before: (...args) => void) {
  const real = fs[name];
  const set = (value) => {
    fs[name] = value;
    syncBuiltinESMExports();
  };
  set((...args) => {
    before(...args);
    return real(...args);
  });
  let isMended = false;
  const mend = () => {
    if (!isMended) set(real);
    isMended = true;
  };
  onTestFinished(mend);
  return mend;
}

/** From the first rename to a name that matches, no rename or link works: the disk is left as a kill would leave it. */
export async function crash(at: RegExp, work: () => Promise<unknown>) {
  let isDead = false;
  const mend = beforeCall("renameSync", (_, to) => {
    isDead ||= at.test(basename(to));
    if (isDead) throw systemError("EIO");
  });
  const mendLinks = beforeCall("linkSync", () => {
    if (isDead) throw systemError("EIO");
  });
  const outcome = await work().catch((error) => error);
  mendLinks();
  mend();
  return outcome;
}

/** How many files in a folder this process holds open. Only Linux tells; elsewhere it gives 0. */
export function openIn(folder: string) {
  if (process.platform !== "linux") return 0;
  return fs.readdirSync("/proc/self/fd").filter((descriptor) => {
    const link = `/proc/self/fd/${descriptor}`;
    return fs.existsSync(link) && fs.readlinkSync(link).startsWith(folder);
  }).length;
}
