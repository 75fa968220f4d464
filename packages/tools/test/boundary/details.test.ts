// The exact refusals of the boundary, and what it leaves open afterwards.
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkRules } from "../../src/boundary/file-rules.ts";
import { readFile, resolveWorkspacePath, writeFile } from "../../src/index.ts";
import { checkPath, lookUp, withExisting } from "../../src/workspace-path.ts";
import { beforeCall, openIn, systemError } from "../support/changes.ts";
import { accessTo, codeOf, compileRules, refusal, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const AN_ENDING = 'expected an ending such as ".ts", or "" for none';

test.each([
  [{ extensions: ["ts"] }, AN_ENDING],
  [{ extensions: ["a.ts"] }, AN_ENDING],
  [{ extensions: [".ts/"] }, AN_ENDING],
  [{ protect: [" a"] }, "expected no space or invisible character"],
  ...["~/a", "$HOME/a", "%APPDATA%/a"].map((glob) => [{ protect: [glob] }, "expected a glob from the workspace root"]),
])("the rules %j are refused: %s", (rules, problem) => {
  expect(() => checkRules(rules)).toThrow(problem);
});

test.each([{ protect: ["backup~/a"] }, { protect: ["a[,;]b"] }, { hardLinks: "allow" }])(
  "the rules %j are taken",
  (rules) => {
    expect(checkRules(rules)).toEqual(rules);
  },
);

test.each([
  [{}, "", "notes.txt", true],
  [{}, "", ".env", false],
  [{}, "", "id_rsa.bak", false],
  [{}, "a/.docker", "config.json", false],
  [{}, ".docker/a", "config.json", true],
  [{}, "docker", "config.json", true],
  [{ protect: ["notes.txt"] }, "", "notes.txt", false],
  [{ reserved: ["a/log"] }, "a", "log", false],
  [{ unprotect: [".env"] }, "", ".env", true],
  [{ extensions: [".md"] }, "", "notes.txt", false],
])("under %j, whether a listing of %j has %j", (given, folder, name, expected) => {
  const rules = compileRules(given);
  const path = folder ? `${folder}/${name}` : name;
  // The second time, the name is remembered.
  const answers = [1, 2].map(() => rules.allowsIn(folder)(name, "file"));
  expect([...answers, rules.allows(path, "file")]).toEqual([expected, expected, expected]);
});

test("a read-only path is refused with the rule's name", async () => {
  const { root, stateDir } = workspace();
  expect(await refusal(writeFile(root, "a", "", { stateDir, rules: { readOnly: ["a"] } }))).toMatchObject({
    reason: '"a" is read-only',
    hint: 'The file rules name it under "readOnly".',
  });
});

test("a look-up says whether a path exists, and nothing stays open", async () => {
  const { root } = workspace({ "d/a": "" });
  const here = accessTo(root, {});
  expect(["d/a", "d/b"].map((path) => lookUp(here, path, "file").exists)).toEqual([true, false]);
  await checkPath(here, "d/a", "file");
  expect(await codeOf(checkPath(here, "d/a/b", "file"))).toBe("NOT_A_DIRECTORY");
  expect(openIn(root)).toBe(0);
});

test.each([".", "d"])("a system error names the path %j", async (path) => {
  const { root } = workspace({ "d/": "" });
  const failing = withExisting(accessTo(root, {}), path, "folder", () => Promise.reject(systemError("EIO")));
  expect((await refusal(failing)).reason).toBe(`"${path}" met the system error EIO`);
});

test("a protected folder shows nothing of itself through a link", async () => {
  needs("file links");
  const { root } = workspace({
    a: "",
    ".ssh/key": "",
    ".ssh/out": { link: join("..", "a") },
    through: { link: join(".ssh", "out") },
    below: { link: join(".ssh", "key", "x") },
  });
  for (const path of ["through", "below"]) expect(await codeOf(readFile(root, path))).toBe("PROTECTED_PATH");
});

test.each([
  ["EINVAL", "a"],
  ["ENOENT", "a"],
  ["EIO", "IO_ERROR"],
])("a link that gives %s once when it is read leads to %s", async (code, expected) => {
  needs("file links");
  const { root } = workspace({ a: "", link: { link: "a" } });
  const here = accessTo(root, {});
  await resolveWorkspacePath(root, "link");
  const mend = beforeCall("readlinkSync", () => {
    mend();
    throw systemError(code);
  });
  const found = withExisting(here, "link", "file", ({ walk }) => walk.realPath);
  expect(await found.catch((error) => error.code)).toBe(expected);
});
