import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createExecutor } from "@coding-agent/tools";
import { expect, onTestFinished, test, vi } from "vitest";
import { project } from "../../../../packages/agent/test/support/run.ts";
import { calls, says, standIn } from "../../../../packages/agent/test/support/stand-in.ts";
import tools from "../../capstone/example/tools.ts";
import { passing } from "./support/labs.ts";

const capstone = (path: string) => fileURLToPath(new URL(`../../capstone/${path}`, import.meta.url));
const textOf = (path: string) => readFileSync(capstone(path), "utf8").replaceAll("\r\n", "\n");
const REPORTS = ["example/REPORT.md", "example/REPORT.zh-CN.md"].map(textOf);

test("the example's tool solves its tasks in the student's agent, and a check catches a wrong answer", async () => {
  const count = (field: string) => calls("count_values", { path: "app.jsonl", field });
  const set = (oldText: string, newText: string) =>
    calls("edit_file", { path: "alerts.json", edits: [{ oldText, newText }] });
  const model = await standIn(
    ...[count("code"), (last) => set('""', /× (.*)/.exec(last)[1]), says("One.")],
    ...[count("status"), (last) => set("0", /(\d+) × 500/.exec(last)[1]), says("Two.")],
    ...[set('"limit": 0, "email": false', '"email": true'), says("Three.")],
  );
  const args = ["eval", "--mine", "--unsandboxed", "top-code", "count-500", "email-on"];
  const { screen } = await project().run(args, model.env, passing([], capstone("example")));
  expect(screen).toMatch(/top-code +✓ passed.*\ncount-500 +✓ passed.*\nemail-on +✗ check failed/);
  for (const report of REPORTS) expect(report).toContain(model.requests[1].messages.at(-1).content);
});

test("the example's reports quote the real figures and refusals", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await import("../../capstone/example/measure.ts");
  for (const report of REPORTS) expect(report).toContain(`measure.ts\n${log.mock.calls.join("\n")}\n`);

  const files = { ".env": '{"a":1}', big: "{}\n".repeat(700_000), cut: '{"a":1}\n{"a"', other: '{"b":1}' };
  const { root, stateDir } = project(files);
  const executor = await createExecutor({ root, stateDir, tools });
  onTestFinished(executor.close);
  for (const [index, path] of ["../app.jsonl", ...Object.keys(files)].entries()) {
    const { text } = await executor.execute({ tool: "count_values", input: { path, field: "a" } });
    for (const report of REPORTS) {
      const [, quoted] = [...report.matchAll(/\| `([A-Z_]{8,}[^`]*)` \|$/gm)][index];
      expect(text.slice(0, quoted.length)).toBe(quoted);
    }
  }
});

test("both briefs give the rubric that the desk shows", () => {
  const { rubric } = JSON.parse(textOf("capstone.json"));
  for (const [language, brief] of Object.entries({ en: "README.md", zh: "README.zh-CN.md" })) {
    for (const { dimension, points, pass, commonLoss } of rubric) {
      expect(textOf(brief)).toContain([dimension[language], points, pass[language], commonLoss[language]].join(" | "));
    }
  }
});
