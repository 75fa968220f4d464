// pnpm agent-tools: the package's command, run from its source, so that a clone or an edition needs no build.
// Plain JavaScript, because `init` prints lines that start this file with nothing but Node, from any folder.
import { register } from "tsx/esm/api";

// pnpm runs a script in the repository's folder, and keeps the user's in INIT_CWD.
const { npm_lifecycle_event: script, INIT_CWD } = process.env;
if (script === "agent-tools" && INIT_CWD) process.chdir(INIT_CWD);

// The folder may be the user's project, whose tsconfig.json must have no say in what is loaded.
register({ tsconfig: false });
await import("../packages/tools/src/hosts/cli/main.ts");
