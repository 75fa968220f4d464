// A students' edition as `lab publish` builds it, and the real `pnpm agent` command in it.

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { writeFiles } from "@coding-agent/agent/files";
import { expect, test } from "vitest";
import { project } from "../../../../packages/agent/test/support/run.ts";
import { calls, says, standIn } from "../../../../packages/agent/test/support/stand-in.ts";
import { buildEdition } from "../../../../packages/course-kit/src/author/edition/build.ts";
import { copyFolder } from "../../../../packages/tools/test/support/copy-folder.ts";
import { needs } from "../../../../packages/tools/test/support/needs.ts";

const CHECKOUT = fs.realpathSync(fileURLToPath(new URL("../../../..", import.meta.url)));
const COURSE = join("bootcamps", "coding-agent");
const LESSONS = ["19-mcp-client", "20-subagents"];

/** In place of `pnpm install`, each package gets links to just the dependencies that its package.json in the edition names. */
function makeEdition(edition: string): void {
  const files = buildEdition(CHECKOUT, { course: "coding-agent", lessons: LESSONS, solutions: [] });
  writeFiles(edition, Object.fromEntries(files));
  for (const [path, bytes] of [...files].filter(([path]) => path.endsWith("package.json"))) {
    const { dependencies, devDependencies } = JSON.parse(String(bytes));
    for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
      const link = join(dirname(path), "node_modules", name);
      const target = fs.realpathSync(join(CHECKOUT, link));
      const isOurs = !target.includes(`${sep}node_modules${sep}`);
      fs.mkdirSync(dirname(join(edition, link)), { recursive: true });
      fs.symlinkSync(isOurs ? join(edition, relative(CHECKOUT, target)) : target, join(edition, link), "junction");
    }
  }
}

test("a student's new tool, an MCP server's tool and a subagent all work in one --mine run", async () => {
  needs("real junctions");
  const { base, root, stateDir } = project({ "orders.log": "tea\ntea\ntea\n" });
  const edition = join(base, "学生 edition");
  makeEdition(edition);
  for (const lab of LESSONS.map((name) => join(COURSE, "labs", name))) {
    copyFolder(join(CHECKOUT, lab, "solution", "src"), join(edition, lab, "starter", "src"));
  }
  const ownTools = join(edition, COURSE, "my-agent", "tools.ts");
  fs.writeFileSync(ownTools, fs.readFileSync(ownTools, "utf8").replace("default []", "default [countLines]"));
  const server = join(edition, COURSE, "labs", LESSONS[0], "tests", "sdk-server.mjs");
  const tools = { count_lines: "allow", mcp__shop__stock_count: "allow" };
  writeFiles(base, {
    "servers.json": JSON.stringify({ mcpServers: { shop: { command: process.execPath, args: [server] } } }),
    "policy.json": JSON.stringify({ version: 1, tools }),
  });

  const model = await standIn(
    calls("mcp__shop__stock_count", { item: "tea" }),
    calls("delegate", { task: "Count the orders.", tools: ["count_lines"] }),
    calls("count_lines", { path: "orders.log" }),
    (last) => says(`Counted ${last}.`),
    calls("mcp__shop__crash", {}),
    says("Done."),
  );
  const script = JSON.parse(fs.readFileSync(join(edition, "package.json"), "utf8")).scripts.agent.split(" ");
  const flags = ["--root", root, "--policy", join(base, "policy.json"), "--mcp", join(base, "servers.json")];
  const tsx = join(edition, "node_modules", "tsx", "dist", "cli.mjs");
  const env = { ...process.env, ...model.env, AGENT_STATE_DIR: stateDir, INIT_CWD: edition };
  const argv = [...(script[0] === "tsx" ? [tsx] : []), ...script.slice(1), "--mine", "--lang", "en", ...flags, "Go."];
  const { stdout } = await promisify(execFile)(process.execPath, argv, { cwd: edition, env });

  expect(stdout).toMatch(/tea: 3 {2}\[your 19\][\s\S]*│ {3}3 lines\n {2}Counted 3 lines\. {2}\[your 20\]/);
  expect(stdout).toMatch(
    /Call crash on the MCP server shop[\s\S]*APPROVAL_DENIED[\s\S]*19 .*callTool ×1\n {2}20 delegate ×1/,
  );
  expect(model.refused).toEqual([]);
  expect(model.requests[2].tools.map((tool) => tool.function.name)).toEqual(["count_lines"]);
  expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain("orders.log");
  const log = fs.readFileSync(join(stateDir, "audit.ndjson"), "utf8");
  const done = [...log.matchAll(/"phase":"completed","tool":"(\w+)"/g)].map(([, tool]) => tool);
  expect(done).toEqual(["mcp__shop__stock_count", "count_lines", "delegate"]);
}, 240_000);
