import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeFiles } from "@coding-agent/agent/files";
import { expect, test } from "vitest";
import { project } from "../../../../packages/agent/test/support/run.ts";
import { calls, says, standIn } from "../../../../packages/agent/test/support/stand-in.ts";
import { passing } from "./support/labs.ts";

const inCourse = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** A project, and beside it a student's folder that holds `files`. */
function withOwn(files, policy?: object) {
  const made = project({ "a.txt": "1\n2\n" }, policy);
  const folder = join(made.base, "我的 agent");
  writeFiles(folder, { "package.json": '{ "type": "module" }', ...files });
  symlinkSync(inCourse("node_modules"), join(folder, "node_modules"), "junction");
  return { ...made, folder, host: passing([], folder) };
}

/** The files as they ship, with their examples switched on. */
const shipped = (name: string, list: string) =>
  readFileSync(inCourse(`my-agent/${name}`), "utf8").replace("default []", `default [${list}]`);
const TOOLS = { "tools.ts": shipped("tools.ts", "countLines") };
const count = calls("count_lines", { path: "a.txt" });

test("with no policy an own tool asks, and the answer is logged", async () => {
  const { start, host, stateDir } = withOwn(TOOLS);
  const model = await standIn(count, count, says("Done."));
  const agent = start(["--mine", "go"], model.env, host);
  for (const keys of ["n\r", "y\r"]) await agent.answer("Allow?", keys);
  expect((await agent.done).screen).toMatch(/Count the lines of a.txt[\s\S]*APPROVAL_DENIED[\s\S]*2 lines/);
  expect(readFileSync(join(stateDir, "audit.ndjson"), "utf8")).toMatch(/"completed","tool":"count_lines".*"terminal"/);
});

test.each([
  [{ read_file: "allow" }, /does not name them: count_lines[\s\S]*TOOL_DENIED/],
  [{ count_lines: { mode: "allow", paths: ["src/**"] } }, /✗ PATH_NOT_ALLOWED/],
  [{ count_line: "allow" }, /Invalid policy: "tools.count_line": expected one of .*count_lines/],
])("the policy %j holds for an own tool", async (tools, shown) => {
  const { run, host } = withOwn(TOOLS, { version: 1, tools });
  const model = await standIn(count, says("Done."));
  expect((await run(["--mine", "go"], model.env, host)).screen).toMatch(shown);
});

test("a task whose policy names an own tool and delegate is applied, and undone without them", async () => {
  const tools = { count_lines: "allow", delegate: "allow", write_file: "allow" };
  const { start, run, host, read } = withOwn(TOOLS, { version: 1, tools });
  const model = await standIn(count, (content) => calls("write_file", { path: "n.txt", content }), says("Done."));
  const agent = start(["--mine", "go"], model.env, host);
  await agent.answer("Apply this", "y\r");
  expect([(await agent.done).code, read("n.txt")]).toEqual([0, "2 lines"]);
  expect(await run(["--undo"])).toEqual({ code: 0, screen: expect.stringContaining("n.txt") });
  expect(() => read("n.txt")).toThrow("ENOENT");
});

test("an own task is scored with the tools that it names, and only those", async () => {
  const tasks = shipped("tasks.ts", 'countOrders, { ...countOrders, id: "without", tools: [] }');
  const { run, host } = withOwn({ ...TOOLS, "tasks.ts": tasks });
  const attempt = [
    calls("count_lines", { path: "orders.log" }),
    (last) => calls("write_file", { path: "count.txt", content: last.split(" ")[0], overwrite: true }),
    says("Done."),
  ];
  const model = await standIn(...attempt, ...attempt);
  const { screen } = await run(["eval", "--mine", "--unsandboxed", "count-orders", "without"], model.env, host);
  expect(screen).toMatch(/count-orders +✓ passed +3 +\d+ +0\nwithout +✗ check failed +3 +\d+ +1/);
});

test("each kind of mistake is reported with its line", () => {
  const head = 'import { defineTool } from "@coding-agent/tools";\nimport * as z from "zod";\n\n';
  const rest = 'description: "d", effect: "read", input: z.object({}), output: z.string()';
  const tool = (name: string, prepare = '() => ({ preview: "p", run: () => "ok" })') =>
    `defineTool({ name: "${name}", ${rest},\n prepare: ${prepare} })`;
  const list = (...tools: string[]) => ({ "tools.ts": `${head}export default [\n${tools.join(",\n")}];` });
  const task = (more: string) => ({
    "tasks.ts": `export default [\n\n{ id: "t", prompt: "p", files: {}, fix: {}, check: "", ${more} }];`,
  });
  const cases: [Record<string, string>, RegExp][] = [
    [{ "tools.ts": `${head}const a = (;` }, /^tools.ts:4: Unexpected ";"/],
    [{ "tools.ts": `${head}interface A {}\r\n\r\nmissing();` }, /^tools.ts:6: missing is not defined/],
    [{ "tools.ts": `${head}import "left-pad-9";` }, /^tools.ts:4: Cannot find package 'left-pad-9'/],
    [{ "tools.ts": `${head}import "./nowhere.ts";` }, /^tools.ts:4: Cannot find module/],
    [{ "tools.ts": `${head}import { nope } from "@coding-agent/tools";\nnope();` }, /^tools.ts:4: .*named 'nope'/],
    [{ "tools.ts": 'import "./帮手 a.ts";', "帮手 a.ts": '\nthrow new Error("No");' }, /^帮手 a.ts:2: No/],
    [{ "tools.ts": `${head}export default ${tool("a")};` }, /^tools.ts:4: The default export must be a list/],
    [list(tool("a"), tool("b c")), /^tools.ts:7: Invalid tool definition: "name"/],
    [list(tool("a"), '{ name: "b" }'), /^tools.ts:7: Invalid tool definition: "description"/],
    [list(tool("a"), tool("a")), /^tools.ts:[57]: Another tool is named a/],
    [list(tool("read_file")), /^tools.ts:5: Another tool is named read_file/],
    [list(tool("a", '() => ({ preview: "p",\n run: () => null.length })')), /^tools.ts:7: Cannot read properties/],
    [list(tool("a", '() => ({ preview: "p", run: () => 7 })')), /^tools.ts:5: The result does not fit/],
    [list(tool("a", '() => "ok"')), /^tools.ts:5: prepare must give/],
    [task("checks: 1"), /^tasks.ts:3: .*"checks"/],
    [task('tools: ["absent"]'), /^tasks.ts:3: .*list in tools.ts/],
    [task('fix: { "../out": "" }'), /^tasks.ts:3: [\s\S]*fix/],
  ];
  const { folder } = withOwn(
    Object.fromEntries(
      cases.flatMap(([files], n) => Object.entries(files).map(([name, text]) => [`${n}/${name}`, text])),
    ),
  );
  // In a process of its own, because the errors of tsx, which loads a student's files, differ from vitest's.
  const program = `
    import { join, sep } from "node:path";
    import { loadOwnTasks, loadOwnTools } from ${JSON.stringify(new URL("../mine/own-code.ts", import.meta.url))};
    for (let n = 0; n < ${cases.length}; n++) {
      const folder = join(process.argv[1], String(n));
      try {
        for (const tool of (await loadOwnTools(folder))({}).tools) await (await tool.prepare({})).run();
        await loadOwnTasks(folder);
        console.log('"no mistake"');
      } catch (error) {
        console.log(JSON.stringify(error.text.en.replace(folder + sep, "")));
      }
    }`;
  const argv = ["--import", "tsx", "--conditions=coding-agent-source", "--input-type=module", "-e", program, folder];
  const lines = execFileSync(process.execPath, argv, { cwd: inCourse("."), encoding: "utf8" })
    .trim()
    .split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(cases.map(([, shown]) => expect.stringMatching(shown)));
});
