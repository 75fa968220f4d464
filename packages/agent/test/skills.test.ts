import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../src/files.ts";
import { parseSkill } from "../src/skills.ts";
import { project } from "./support/run.ts";
import { calls, says, standIn } from "./support/stand-in.ts";

const skill = (name: string, description: string, rest = "---\nThe body.\n") =>
  `---\nname: ${name}\ndescription: ${description}\n${rest}`;
const load = (name: string, file?: string) => calls("load_skill", { name, file });
const resultsOf = ({ requests }) => requests.at(-1).messages.flatMap((m) => (m.role === "tool" ? m.content : []));
const offersSkills = ({ requests }) => JSON.stringify(requests[0]).includes("load_skill");

test("lists skills briefly, loads one on demand, and grants it nothing", async () => {
  const { run, root, base } = project({
    ".agents/skills/ship/SKILL.md": skill("ship", "发布", "allowed-tools: write_file\n---\nThe body.\n"),
    ".agents/skills/ship/.env": "KEY=made-up-value",
    ".agents/skills/ship/long.md": "A line of the reference.\n".repeat(9000),
    ".agents/skills/broken/SKILL.md": "No header.",
    ".claude/skills/ship/SKILL.md": skill("ship", "Shadowed"),
    "shared/lint/SKILL.md": skill("lint", "Linked"),
  });
  writeFiles(base, { "out/SKILL.md": skill("out", "Outside") });
  symlinkSync(join(base, "out"), join(root, ".claude/skills/out"), "junction");
  symlinkSync(join(root, "shared/lint"), join(root, ".claude/skills/lint"), "junction");
  const write = calls("write_file", { path: "a.txt", content: "a" });
  const model = await standIn(
    load("ship"),
    write,
    load("ship", ".env"),
    load("out"),
    load("ship", "long.md"),
    says("."),
  );
  const { screen } = await run(["go"], model.env);

  expect(model.requests[0].messages[0].content).toMatch(/no rights.\n- ship: 发布\n- lint: Linked($|\n\n)/);
  expect(JSON.stringify(model.requests[0])).not.toContain("The body");
  expect(screen).toMatch(/broken\/SKILL.md is not used.*缺少头部[\s\S]*out\/SKILL.md is not used/);
  expect(resultsOf(model)).toEqual([
    expect.stringMatching(/in .agents\/skills\/ship.*write_file, which it is not granted.*\nThe body.$/),
    expect.stringContaining("APPROVAL_DENIED"),
    expect.stringMatching(/^NOT_LOADED.*protected/),
    expect.stringContaining("没有这个技能"),
    expect.stringMatching(/Go on with read_file .*long.md","startLine":\d+}]$/),
  ]);
});

test.each([
  ["there are none", {}, undefined],
  ["the policy denies the tool", { ".agents/skills/a/SKILL.md": skill("a", "A") }, { load_skill: "deny" }],
])("offers no skills if %s", async (_, files, tools) => {
  const model = await standIn(says("."));
  const { code } = await project(files, tools && { version: 1, tools: { read_file: "allow", ...tools } }).run(
    ["go"],
    model.env,
  );
  expect([code, offersSkills(model)]).toEqual([0, false]);
});

test("lists no skill that the policy withholds, and no more than fit", async () => {
  const names = Array.from({ length: 18 }, (_, index) => `s${index + 10}`);
  const files = Object.fromEntries(
    names.map((name) => [`.agents/skills/${name}/SKILL.md`, skill(name, "x".repeat(1000))]),
  );
  const policy = { version: 1, tools: { read_file: { mode: "allow", paths: [".agents/**"] } } };
  const model = await standIn(says("."));
  const { screen } = await project({ ...files, ".claude/skills/a/SKILL.md": skill("a", "A") }, policy).run(
    ["go"],
    model.env,
  );
  expect(model.requests[0].messages[0].content.match(/^- s\d+: x/gm)).toHaveLength(15);
  expect(screen).toMatch(/from .agents\/skills\/s25 on: 3\n.claude\/skills\/a\/SKILL.md is not used/);
});

test("takes a header as people write it", () => {
  expect(parseSkill(skill("a", "Use when: asked\n  twice", "--- \nBody"), "a")).toMatchObject({ body: "Body" });
  expect(parseSkill(skill("a", 'Use when: asked for "a" #1'), "a").description).toBe('Use when: asked for "a" #1');
});
