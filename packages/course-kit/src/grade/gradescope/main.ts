// The entry point inside Gradescope. Given a submission's folder, it prints results.json; given none, it checks the install.

import { toJson } from "../../lab/files.ts";
import { checkInstall, markSubmission } from "./run.ts";

const [submission] = process.argv.slice(2);
if (submission) process.stdout.write(toJson(await markSubmission(process.cwd(), submission)));
else await checkInstall(process.cwd());
