// Tells a model where the sandbox may have made a command behave otherwise than in a terminal.
// A model acts on these notes, so each states only what happened, and appears only when it could matter.

import { constants } from "node:os";
import { listPaths } from "../core/cut.ts";
import { nameOf } from "../core/paths.ts";
import { findRepository } from "../git/repository.ts";
import type { SandboxRun } from "../sandbox/sandbox.ts";
import type { BuiltInContext } from "../tool-parts.ts";
import { accessOf } from "../tool-parts.ts";
import type { Action, ActionsPolicy } from "./actions.ts";
import { actionsOf, gitWriteAdvice, policyOf } from "./actions.ts";
import type { CommandResult } from "./output.ts";

const OUTPUT_SEARCHED = 32_000;
const NAMES_SHOWN = 5;
const IN_DEPENDENCY = /(?:^|\/)(?:node_modules|site-packages)\//;
const NO_NETWORK =
  /EAI_AGAIN|ENETUNREACH|resolve host|in name resolution|[Nn]etwork is unreachable|dial (?:tcp|udp).*lookup/;
const LOGIN_REFUSED = /\b(?:E40[13]|FETCH_40[13]|ENEEDAUTH)\b/;

export function notesOn(
  result: CommandResult,
  run: SandboxRun,
  action: Action,
  script: string,
  context: BuiltInContext,
): string[] {
  const { cpuSeconds, fileBytes, hosts = [] } = policyOf(action);
  const hasFailed = result.exitCode !== 0;
  // In the sandbox a signal shows as exit code 128 + its number.
  const endedBy = (signal: "SIGXCPU" | "SIGXFSZ") => result.exitCode === 128 + constants.signals[signal];
  const errors = result.stderr.slice(-OUTPUT_SEARCHED) + (hasFailed ? result.stdout.slice(-OUTPUT_SEARCHED) : "");
  const isNamed = namedIn(`${script}\n${errors}`);
  const lacksGit = errors.includes("not a git repository");
  const actions = actionsOf(context.grantOf("run_command")?.settings.actions as ActionsPolicy | undefined);
  const online = [...actions].flatMap(([name, other]) => (policyOf(other).hosts?.length ? name : []));

  // A missing .env can fail a test, or change a build, without a word about it.
  const { protection } = accessOf(context).rules;
  const mayMatter = (path: string) => !IN_DEPENDENCY.test(path) && !protection.isReserved(path);
  const others = hasFailed || result.changeId ? run.withheld.filter(mayMatter) : [];
  const withheld = new Set([...run.withheld.filter(isNamed), ...others.toSorted(byDepth)]);
  const stripped = run.stripped.filter((path) => isNamed(path) || LOGIN_REFUSED.test(errors));

  const notes = [
    cpuSeconds && endedBy("SIGXCPU") && `It used up its ${cpuSeconds} s of CPU time`,
    fileBytes && endedBy("SIGXFSZ") && `It tried to write past ${fileBytes} bytes`,
    run.leftProcesses &&
      "Processes that it left running were ended. To use a server, start it and probe it in one script",
    result.exitCode === 127 &&
      /not found/.test(errors) &&
      'If that program is installed outside the PATH, the user can list its folder under "sandbox.readOnly"',
    hosts.length === 0 &&
      NO_NETWORK.test(errors) &&
      `The sandbox has no network${online.length > 0 ? `. These actions of run_command do: ${online.join(", ")}` : ""}`,
    (lacksGit || errors.includes("Read-only file system")) && gitWriteAdvice(script, actions),
    lacksGit &&
      run.storedInGit.length > 0 &&
      `git is off in the sandbox while the repository stores ${namesOf(run.storedInGit)}`,
    lacksGit &&
      findRepository(context.root).folder !== "" &&
      "The sandbox shows no repository above the root. The git actions of run_command can read it",
    run.changedMeanwhile.length > 0 &&
      `These changed outside the sandbox while it ran, so it may have seen either version: ${namesOf(run.changedMeanwhile)}`,
    withheld.size > 0 && `Withheld, so the command ran without: ${namesOf([...withheld])}`,
    stripped.length > 0 && `Shown without credentials: ${namesOf(stripped)}`,
  ];
  return notes.filter((note) => typeof note === "string");
}

/** Whole words only: "process.env" does not name ".env". A dependency's file counts only by its whole path. */
function namedIn(text: string): (path: string) => boolean {
  const wordsOf = (some: string) => some.split(/[^\p{L}\p{N}_.-]+/u);
  const words = new Set(wordsOf(text));
  return (path) =>
    text.includes(IN_DEPENDENCY.test(path) ? path : nameOf(path)) &&
    wordsOf(nameOf(path)).every((word) => words.has(word));
}

function byDepth(first: string, second: string): number {
  return first.split("/").length - second.split("/").length;
}

function namesOf(paths: readonly string[]): string {
  return listPaths(paths, NAMES_SHOWN);
}
