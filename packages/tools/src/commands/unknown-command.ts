// Models often send a whole shell line as the command. It is refused, with the call that would work.

import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { type Action, usageOf } from "./actions.ts";
import { gitWriteAdvice } from "./git/built-in.ts";

export function unknownCommand(command: string, actions: readonly Action[], hasShell: boolean): ToolError {
  // Only plain words are echoed: a line meant for a shell may hold host paths.
  const subject = /^[\w:. -]*$/.test(command) ? quote(command) : "The command";
  const call =
    !/^git[ -]commit /.test(command) &&
    /^[\w:.@=~, -][\w:.@=~,/ -]*$/.test(command) &&
    !/ [/~]/.test(command) &&
    callMeant(command, actions);
  const usage = actions.map(usageOf).join("; ");
  // git cannot write in the shell either, so that would be no remedy.
  const gitAdvice = gitWriteAdvice(
    command,
    actions.map(({ name }) => name),
  );
  const hints = [
    call && `Send ${JSON.stringify(call)}.`,
    !call && (gitAdvice ?? (hasShell && 'For a shell line, call run_shell with {"script":"…"}.')),
    usage ? `Give one name as "command", and the rest as "args": ${usage}` : 'The policy names no "actions".',
  ];
  return new ToolError("COMMAND_NOT_ALLOWED", `${subject} is not an action of the policy`, {
    hint: hints.filter(Boolean).join(" "),
  });
}

/** An action may have been spelled by its name ("test a.ts"), as words ("git status"), or by its argv ("npm test"). */
function callMeant(line: string, actions: readonly Action[]): { command: string; args?: string[] } | undefined {
  const words = line.trim().split(/ +/);
  const essential = (all: string[]) => all.filter((word) => word !== "--" && word !== "run");
  for (const { name, argv = [], args: slots } of actions) {
    for (const spelling of [[name], name.split("-"), essential(argv)]) {
      const [start, rest] = [essential(words).slice(0, spelling.length), essential(words).slice(spelling.length)];
      if (spelling.length === 0 || start.join(" ") !== spelling.join(" ")) continue;
      // An option that no slot takes would only be refused in turn.
      const isOffered = (word: string) => slots.some((slot) => slot.type === "enum" && slot.values.includes(word));
      const args = slots.length > 0 ? rest.filter((word) => !word.startsWith("-") || isOffered(word)) : [];
      return { command: name, ...(args.length > 0 && { args }) };
    }
  }
  return undefined;
}
