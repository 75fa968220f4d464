// pnpm verify:sandbox [name…]: runs the same scripts in a terminal and in the sandbox, under the policy that `init` writes,
// and then installs a package with npm, pnpm and pip from a registry on loopback. Setting the projects up needs the network.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type CommandResult, createExecutor } from "../packages/tools/src/index.ts";
import {
  compareWithTerminal,
  PACKAGE,
  type Project,
  policyFromInit,
  QUICK_PROJECT,
  startRegistry,
} from "../packages/tools/test/support/parity.ts";
import { plant, snapshot } from "../packages/tools/test/support/trees.ts";

const json = JSON.stringify;
const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

/** Each with the programs that it needs. Reports with times in them go to standard error, which is not compared. */
const PROJECTS: Record<string, Project & { needs: string[] }> = {
  quick: { ...QUICK_PROJECT, needs: ["npm"] },
  node: {
    needs: ["npm"],
    files: {
      "package.json": json({ name: "app", scripts: { test: "node --test" }, dependencies: { "is-number": "7.0.0" } }),
      ".gitignore": "node_modules\n",
      "sum.js": "exports.sum = (a, b) => (require('is-number')(a) ? a - b : 0);\n",
      "sum.test.js":
        'require("node:test")("adds", () => require("node:assert").equal(require("./sum").sum(1, 2), 3));\n',
      "server.js":
        'require("http").createServer((_, out) => out.end("up")).listen(0, "127.0.0.1", function () { console.log(this.address().port); });\n',
    },
    setup: "npm install --no-audit",
    scripts: [
      ["npm test >&2", 1],
      ["sed -i 's/a - b/a + b/' sum.js && npm test >&2 && git diff", 0],
      [
        `exec 3< <(node server.js); read port <&3; node -e "fetch('http://127.0.0.1:$port').then((r) => r.text()).then(console.log)"; kill $!`,
        0,
      ],
      ["npm version 1.0.0 --no-git-tag-version && npm pack --silent && tar tzf app-*.tgz", 0],
    ],
  },
  monorepo: {
    needs: ["pnpm"],
    root: "packages/app",
    files: {
      "package.json": json({ private: true, devDependencies: { semver: "7.6.3" } }),
      "pnpm-workspace.yaml": "packages: [packages/*]\n",
      "packages/lib/package.json": json({ name: "lib", version: "1.0.0", dependencies: { "is-number": "7.0.0" } }),
      "packages/lib/index.js": "module.exports = require('is-number');\n",
      "packages/app/package.json": json({
        name: "app",
        scripts: { test: "semver 1.2.3" },
        dependencies: { lib: "workspace:*" },
      }),
    },
    setup: "pnpm install",
    scripts: [[`node -p 'require("lib")(1) + require("semver").major("2.0.0")' && pnpm --silent test`, 0]],
  },
  python: {
    needs: ["python3"],
    files: {
      "pyproject.toml": "[tool.pytest.ini_options]\npythonpath = ['.']\n",
      ".gitignore": ".venv\n__pycache__\n",
      "calc.py": "def add(a,b): return a - b\n",
      "tests/.env": "EXPECTED=3\n",
      "tests/test_calc.py":
        "from calc import add\ndef test_add(): assert f'EXPECTED={add(1, 2)}\\n' == open('tests/.env').read()\n",
    },
    setup: "python3 -m venv .venv; .venv/bin/pip install -q pytest ruff",
    scripts: [
      [".venv/bin/pytest >&2", 1],
      ["sed -i 's/a - b/(a + b)/' calc.py && .venv/bin/pytest >&2", 0],
      [".venv/bin/ruff format && .venv/bin/python -c 'import ssl, sqlite3, zoneinfo' && git status -s", 0],
    ],
    unstable: /__pycache__|_cache\//,
  },
  rust: {
    needs: ["cargo"],
    files: {
      "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n',
      ".gitignore": "target\n",
      "src/main.rs":
        'fn add() -> i32 { 1 - 2 }\nfn main() { println!("{}", itoa::Buffer::new().format(add())); }\n#[test] fn adds() { assert_eq!(add(), 3); }\n',
    },
    setup: "cargo fetch",
    scripts: [
      ["cargo test --offline >&2", 101],
      ["sed -i 's/1 - 2/1 + 2/' src/main.rs && cargo test --offline >&2 && cargo build --offline", 0],
      ["target/debug/app && git status -s", 0],
    ],
    unstable: /^target\/./,
  },
  go: {
    needs: ["go"],
    files: {
      "go.mod": "module example.com/app\n\ngo 1.21\n\nrequire github.com/google/uuid v1.6.0\n",
      ".gitignore": "app\n",
      "main.go":
        'package main\nimport ("fmt"; "github.com/google/uuid")\nfunc add() int { return 1 - 2 }\nfunc main() { fmt.Println(uuid.Nil, add()) }\n',
      "main_test.go": 'package main\nimport "testing"\nfunc TestAdd(t *testing.T) { if add() != 3 { t.Fail() } }\n',
    },
    setup: "go mod tidy",
    scripts: [
      ["go test ./... >&2", 1],
      ["sed -i 's/1 - 2/1 + 2/' main.go && gofmt -w . && go build -buildvcs=true && ./app", 0],
    ],
    unstable: /^app$/,
  },
  java: {
    needs: ["javac", "mvn"],
    files: {
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>app</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
        <build><plugins>${plugin("compiler", "3.13.0")}${plugin("surefire", "3.2.5")}</plugins></build></project>\n`,
      ".gitignore": "target\nout\n",
      "src/main/java/App.java": `public class App { static int add() { return 1 + 2; }
        public static void main(String[] args) { System.out.println("你好 " + new java.security.SecureRandom().nextInt(1)); } }\n`,
      "src/test/java/AppTest.java":
        "public class AppTest { @org.junit.Test public void adds() { org.junit.Assert.assertEquals(3, App.add()); } }\n",
    },
    setup: "mvn -q -B test; rm -r target",
    scripts: [
      ["javac -d out src/main/java/App.java && java -cp out App", 0],
      ["mvn -q -B --offline test >&2", 0],
      ["sed -i 's/1 + 2/1 - 2/' src/main/java/App.java && mvn -q -B --offline test >&2", 1],
    ],
    unstable: /^target\/./,
  },
};

const USE_IN_NODE = `node -p 'require("${PACKAGE}")'`;
const INSTALLS: Record<string, { needs: string[]; setup: string; use: string }> = {
  npm: { needs: ["npm"], setup: "echo {} > package.json", use: USE_IN_NODE },
  pnpm: {
    needs: ["pnpm"],
    setup: "echo {} > package.json; mkdir a; cd a; npm init -y; cd ..; pnpm add --offline file:./a",
    use: USE_IN_NODE,
  },
  pip: {
    needs: ["python3"],
    setup: "python3 -m venv .venv",
    use: "python -Bc 'import loopback_answer as a; print(a.VALUE)'",
  },
};

async function installAndUndo({ setup, use }: (typeof INSTALLS)[string]): Promise<string[]> {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "install-")));
  const [root, stateDir, info] = [join(base, "repo"), join(base, "state"), "loopback_answer-1.0.0.dist-info"];
  plant(base, {
    "repo/": "",
    "loopback_answer.py": "VALUE = 42\n",
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${PACKAGE}\nVersion: 1.0.0\n`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/RECORD`]: "",
  });
  const zipped = spawnSync("python3", ["-m", "zipfile", "-c", "wheel", "loopback_answer.py", info], { cwd: base });
  const registry = await startRegistry(zipped.status === 0 ? fs.readFileSync(join(base, "wheel")) : undefined);
  try {
    execFileSync("bash", ["-ec", setup], { cwd: root });
    const files = () => Object.entries(snapshot(root)).filter(([path]) => !path.includes("__pycache__"));
    const before = files();
    const policy = policyFromInit(root, { ...process.env, ...registry.env, AGENT_STATE_DIR: stateDir });
    const executor = await createExecutor({ root, stateDir, policy, approve: () => true });
    const installed = await executor.execute({ tool: "run_command", input: { command: "install", args: [PACKAGE] } });
    const used = await executor.execute({ tool: "run_shell", input: { script: use } });
    const { changeId = "none" } = (installed.result ?? {}) as CommandResult;
    const undone = await executor.execute({ tool: "undo_change", input: { changeId } });
    await executor.close();
    if ((used.result as CommandResult)?.stdout !== "42\n") return [installed.text, used.text];
    const left = files().filter(([path]) => !before.some(([old]) => old === path));
    return isDeepStrictEqual(files(), before)
      ? []
      : [`Undo left a difference (${left.map(([path]) => path)}): ${undone.text}`];
  } finally {
    await registry.close();
    fs.rmSync(base, { recursive: true, force: true });
  }
}

const checks = [
  ...Object.entries(PROJECTS).map(([name, each]) => ({ name, ...each, run: () => compareWithTerminal(each) })),
  ...Object.entries(INSTALLS).map(([name, each]) => ({ name, ...each, run: () => installAndUndo(each) })),
];
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !checks.some((check) => check.name === name));
if (unknown)
  throw new Error(`There is no check "${unknown}". Choose from: ${checks.map(({ name }) => name).join(", ")}`);

const counts = { passed: 0, failed: 0, skipped: 0 };
for (const { name, needs, run } of checks.filter((check) => wanted.length === 0 || wanted.includes(check.name))) {
  const missing = needs.find((program) => spawnSync(program, ["--help"]).error);
  const differences = missing ? [] : await run();
  const verdict = missing ? "skipped" : differences.length > 0 ? "failed" : "passed";
  counts[verdict]++;
  console.log(
    [`${name}: ${verdict}${missing ? `, since ${missing} is not installed` : ""}`, ...differences].join("\n  "),
  );
}
console.log(`${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
process.exitCode = counts.failed > 0 || counts.passed === 0 ? 1 : 0;
