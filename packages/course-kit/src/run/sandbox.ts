// What a student's code can see while it is marked.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type ProcessRequest, sandboxArgv, toolchainOf } from "@coding-agent/tools/internal";
import { coursePackages, type Lab } from "../lab/lab.ts";

/** How to run code that someone else wrote. Either way, it gets almost none of this process's environment. */
export interface Confinement {
  sandbox: boolean;
  /** Folders that the sandbox must not show even if they lie in a system folder, such as the other submissions. */
  hidden: string[];
}

type Argv = ProcessRequest["argv"];

const GIB = 1024 ** 3;
const LIMITS = { memoryBytes: 4 * GIB, fileBytes: 4 * GIB };

/** What programs need in order to start. Anything else may be a key. */
export const HARMLESS_VARIABLES: RegExp = /^(PATH|PATHEXT|SystemRoot|SystemDrive|ComSpec|LANG|LC_ALL|TZ)$/i;

const RUNNER_DIR = dirname(fileURLToPath(import.meta.url));
/** The checkout whose node_modules holds vitest. */
const CHECKOUT = join(RUNNER_DIR, "..", "..", "..", "..");

/** `argv` in a sandbox that shows the lab's tests and the packages, and lets only `scratch` be written. */
export function sandboxed(argv: Argv, lab: Lab, scratch: string, hidden: string[]): Argv {
  // Only a package's code and the test helpers that labs share: its tsconfig.json would extend a file that is not shown.
  const packages = realPaths(coursePackages(lab).map((name) => join(lab.courseDir, "node_modules", name))).flatMap(
    (dir) => ["package.json", "src", "node_modules", join("test", "support")].map((part) => join(dir, part)),
  );
  const course = ["package.json", "node_modules", "test-support"].map((part) => join(lab.courseDir, part));
  const runner = [RUNNER_DIR, join(CHECKOUT, "node_modules"), ...toolchainOf(process.execPath, CHECKOUT)];
  // These are out of sight anyway, unless the checkout lies under /usr.
  const answers = readdirSync(lab.dir).flatMap((name) => (name === "tests" ? [] : join(lab.dir, name)));
  return sandboxArgv({
    argv,
    cwd: lab.dir,
    readOnly: [...runner, ...packages, ...course, join(lab.dir, "tests")],
    writable: [scratch],
    hidden: realPaths([...answers, join(CHECKOUT, ".git"), ...hidden]),
    innerEnv: { TMPDIR: join(scratch, "tmp") },
    limits: LIMITS,
  });
}

function realPaths(paths: string[]): string[] {
  return paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
}
