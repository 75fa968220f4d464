import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { catalog, findSkills, loadSkill, parseSkill, readResource } from "#lab";
import { project, refusalOf, skillText } from "./support.ts";

test("other-headers: reads other forms of a header", async () => {
  const text =
    "---\r\nmetadata:\r\n  name: x\r\ndescription: >\r\n  One\r\n  two\r\nname: '7z'\r\nbody: x\r\n---\r\n---\r\nA\r\n---";
  expect(parseSkill(text, "7z")).toEqual({ name: "7z", description: "One two", allowedTools: [], body: "---\nA\n---" });
  expect(await refusalOf(() => parseSkill("---", "a"))).toContain("缺少头部");
  expect(await refusalOf(() => parseSkill(`# A\n${skillText("a")}`, "a"))).toContain("缺少头部");
  expect(await refusalOf(() => parseSkill(skillText("a", "{ b: c }"), "a"))).toContain("技能描述无效");
  for (const name of ["a b", "ab-c--d", "aB", `${"a-".repeat(32)}a`]) {
    expect(await refusalOf(() => parseSkill(skillText(name), name)), name).toContain("技能名无效");
  }
});

test("other-folders: goes from a folder to the catalog and back", async () => {
  const names = ["git", "git-log", "git2", "locked", "zip"];
  const { root, files } = project({
    ...Object.fromEntries(names.map((name) => [`.agents/skills/${name}/SKILL.md`, skillText(name, '"A\\n\\n B"')])),
    ".agents/skills/Copy/SKILL.md": skillText("git"),
  });
  const { skills, problems } = await findSkills(files, ".agents/skills");
  expect(catalog(skills)).toBe("- git: A B\n- git-log: A B\n- git2: A B\n- zip: A B");
  expect(problems.map(({ path }) => path)).toEqual([".agents/skills/Copy/SKILL.md", ".agents/skills/locked/SKILL.md"]);
  expect((await loadSkill(files, skills, "git-log", new Map())).body).toBe("Steps of git-log.");
  rmSync(join(root, ".agents/skills/zip/SKILL.md"));
  expect(await refusalOf(() => loadSkill(files, skills, "zip", new Map()))).toContain("技能里没有这个文件");
});

test("other-paths: refuses other names and paths unread", async () => {
  const { files, reads } = project({ "x/pdf/a/b../表.md": "表", "x/pdf-private/key.md": "made up" });
  const skills = [{ name: "pdf", description: "PDF.", folder: "x/pdf" }];
  for (const path of ["../pdf-private/key.md", "a/..", "./..\\pdf/a", "\\\\host\\share", "z:/a"]) {
    expect(await refusalOf(() => readResource(files, skills, "pdf", path)), path).toContain("路径超出技能目录");
  }
  for (const name of ["pdf-private", "pdf ", "./pdf", "__proto__", "x/pdf"]) {
    expect(await refusalOf(() => readResource(files, skills, name, "key.md")), name).toContain("没有这个技能");
  }
  expect(reads).toEqual([]);
  expect(await readResource(files, skills, "pdf", "a/b../表.md")).toBe("表");
});

test("other-wishes: follows the policy of each call", async () => {
  const { files } = project({ "s/a/SKILL.md": skillText("a", "A.", "allowed-tools: [Bash(git add:*), read_file]\n") });
  const skills = [{ name: "a", description: "A.", folder: "s/a" }];
  for (const [mode, more] of [
    ["allow", []],
    ["ask", ["read_file"]],
  ]) {
    const policy = new Map([["read_file", mode]]);
    expect((await loadSkill(files, skills, "a", policy)).notGranted).toEqual(["Bash(git add:*)", ...more]);
    expect([...policy]).toEqual([["read_file", mode]]);
  }
});
