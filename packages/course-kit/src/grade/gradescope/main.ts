// The entry point inside Gradescope. `visible <folder>` prints results.json, and `hidden <folder>` adds the hidden tests
// to the one on its standard input. With no arguments, it checks the install.
import { json } from "node:stream/consumers";
import { toJson } from "../../lab/files.ts";
import type { GradescopeResults } from "./results.ts";
import { checkInstall, markHidden, markVisible } from "./run.ts";

const [root, [step, submission = ""]] = [process.cwd(), process.argv.slice(2)];
if (step === "visible") process.stdout.write(toJson(await markVisible(root, submission)));
else if (step === "hidden") {
  const visible = (await json(process.stdin)) as GradescopeResults;
  process.stdout.write(toJson(await markHidden(root, submission, visible)));
} else await checkInstall(root);
