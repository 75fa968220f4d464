// The sandbox's oracle: the same scripts must end the same way in a terminal. `pnpm verify:sandbox` uses this too.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { type CommandResult, createExecutor, type Policy } from "../../src/index.ts";
import { startHttpsServer } from "./https-server.ts";
import { MADE_UP_TOKENS } from "./made-up-secrets.ts";
import { plant, programArgs, snapshot, type Tree } from "./trees.ts";

export interface Project {
  /** Committed, and then `setup` runs in a terminal. */
  files: Tree;
  setup?: string;
  /** The workspace, if it is a folder of the repository. */
  root?: string;
  /** Each with the exit code that it has in a terminal, so that two equal failures cannot pass. */
  scripts: [script: string, exitCode: number][];
  /** Paths that differ between any two runs, such as a compiler's timestamps. */
  unstable?: RegExp;
}

export function policyFromInit(root: string, env: NodeJS.ProcessEnv): Policy {
  const cli = programArgs("cli", new URL("../../src/hosts/cli/main.ts", import.meta.url));
  return parse(execFileSync(process.execPath, [...cli, "init", "--print", "--root", root], { env, encoding: "utf8" }));
}

/** Runs the scripts in turn, first in a terminal and then on a copy at the same path, and gives each difference. */
export async function compareWithTerminal(project: Project): Promise<string[]> {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "parity-")));
  const [top, stateDir] = [join(base, "repo"), join(base, "state")];
  const root = join(top, project.root ?? "");
  const bash = (script: string, cwd: string) => spawnSync("bash", ["-c", script], { cwd, encoding: "utf8" });
  const isCompared = (path: string) => !path.startsWith(".git/") && !project.unstable?.test(path);
  const tree = () => Object.fromEntries(Object.entries(snapshot(top)).filter(([path]) => isCompared(path)));
  try {
    plant(top, project.files);
    const commit = "git init -q; git add -Af; git -c user.name=A -c user.email=a@example.invalid commit -qm first";
    const setup = bash(`set -e; ${commit}; ${project.setup ?? ":"}; cp -a . ../copy`, top);
    if (setup.status !== 0) return [`The setup failed: ${setup.stdout}${setup.stderr}`];
    const expected = project.scripts.map(([script]) => ({ ...bash(script, root), tree: tree() }));
    fs.renameSync(top, join(base, "used"));
    fs.renameSync(join(base, "copy"), top);

    const policy = policyFromInit(root, { ...process.env, AGENT_STATE_DIR: stateDir });
    const executor = await createExecutor({ root, stateDir, policy, approve: () => true });
    const differences: string[] = [];
    for (const [index, [script, exitCode]] of project.scripts.entries()) {
      const terminal = expected[index] as (typeof expected)[0];
      const { result, text } = await executor.execute({ tool: "run_shell", input: { script } });
      const boxed = result as CommandResult | undefined;
      const now = tree();
      const files = Object.keys({ ...now, ...terminal.tree }).filter((path) => now[path] !== terminal.tree[path]);
      const problems = [
        terminal.status !== exitCode && `the terminal gave ${terminal.status}: ${terminal.stdout}${terminal.stderr}`,
        (boxed?.exitCode !== terminal.status || boxed.stdout !== terminal.stdout) &&
          `the terminal printed ${JSON.stringify(terminal.stdout)}, and the sandbox said: ${text}`,
        files.length > 0 && `these files differ: ${files.slice(0, 10).join(", ")}`,
      ];
      differences.push(...problems.filter(Boolean).map((problem) => `${script}: ${problem}`));
    }
    await executor.close();
    return differences;
  } finally {
    fs.rmSync(base, { recursive: true, force: true });
  }
}

/** Needs only Node, npm and git. */
export const QUICK_PROJECT: Project = {
  files: {
    "package.json": JSON.stringify({ name: "app", scripts: { prehello: "touch script-ran", hello: "echo hello" } }),
    ".npmrc": "ignore-scripts=true\n",
    "fixtures/.env": "GREETING=你好\n",
    "src/a.js": "exports.oldName = 1;\n",
    ".gitignore": ".env.local\ndist\n",
  },
  setup: `echo API_KEY=${MADE_UP_TOKENS.stripe} > .env.local`,
  scripts: [
    ["npm run --silent hello; cp fixtures/.env snapshot.txt; wc -m < snapshot.txt", 0],
    [
      "sed -i s/oldName/newName/ src/*; mkdir dist; cp src/a.js dist; mv src lib; git status -s; git log -S oldName --format=%s; exit 3",
      3,
    ],
  ],
};

export const PACKAGE = "loopback-answer";

/** An npm registry and a Python index on loopback. Each has one package, whose value is 42. */
export async function startRegistry(wheel?: Buffer) {
  const folder = fs.mkdtempSync(join(tmpdir(), "registry-"));
  const manifest = { name: PACKAGE, version: "1.0.0" };
  plant(folder, { "package/package.json": JSON.stringify(manifest), "package/index.js": "module.exports = 42;" });
  const tarball = execFileSync("tar", ["cz", "package"], { cwd: folder });
  fs.rmSync(folder, { recursive: true });
  const wheelName = "loopback_answer-1.0.0-py3-none-any.whl";
  const server = await startHttpsServer(({ url = "" }, response) => {
    const versions = { "1.0.0": { ...manifest, dist: { tarball: `${server.origin}/answer.tgz` } } };
    const time = { "1.0.0": "2020-01-01T00:00:00Z" };
    const body = {
      [`/${PACKAGE}`]: JSON.stringify({ name: PACKAGE, "dist-tags": { latest: "1.0.0" }, versions, time }),
      "/answer.tgz": tarball,
      [`/simple/${PACKAGE}/`]: `<a href="/${wheelName}">${wheelName}</a>`,
      [`/${wheelName}`]: wheel,
    }[url];
    response.writeHead(body ? 200 : 404, {
      "content-type": url.startsWith("/simple") ? "text/html" : "application/json",
    });
    response.end(body);
  });
  /** How a user would point npm, pnpm and pip at it. */
  const env = {
    npm_config_registry: `${server.origin}/`,
    npm_config_cafile: server.caFile,
    PIP_INDEX_URL: `${server.origin}/simple`,
    PIP_CERT: server.caFile,
  };
  return { ...server, env };
}
