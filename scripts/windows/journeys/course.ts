// A student's first lab in the published edition, and an instructor's marking, both on Windows.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readZip } from "../../../packages/course-kit/src/lab/archive.ts";
import { CHECKOUT, install, windowsPath } from "../machine.ts";
import { type RunOptions, script } from "../wine.ts";

const LAB = join("bootcamps", "coding-agent", "labs", "08-safe-file-tools");
const RESOLVER = "workspace-path.ts";

const lab = (args: string[], options?: RunOptions) => script("lab", args, options);

/** As Notepad may save it: with a BOM, and with Windows's line ends. */
function saveSolution(src: string): void {
  const text = readFileSync(join(CHECKOUT, LAB, "solution", "src", RESOLVER), "utf8");
  writeFileSync(join(src, RESOLVER), `\uFEFF${text.replaceAll("\n", "\r\n")}`);
}

export async function student(scratch: string): Promise<void> {
  const cwd = join(scratch, "edition");
  const src = join(cwd, LAB, "starter", "src");
  await lab(["publish", windowsPath(cwd), "--lessons", "8"]);
  install(cwd);
  const shipped = readFileSync(join(src, RESOLVER), "utf8");

  // As `npx -y pnpm@10 lab doctor` starts it.
  const env = { npm_config_user_agent: "pnpm/10.0.0", npm_execpath: "C:\\cache\\_npx\\1\\pnpm.cjs" };
  const checked = await lab(["doctor"], { cwd, env });
  for (const line of [/✓ ripgrep/, /✓ links/, /! sandbox: .*\n.*WSL/, /Start with: npx\.cmd -y pnpm@10 lab\n/])
    match(checked, line);
  match(await lab([], { cwd }), /Safe file reads/);
  match(
    await lab(["check", "8"], { cwd, exitCode: 1 }),
    /EXERCISE_NOT_IMPLEMENTED.*\n.*starter\\src\\workspace-path\.ts:\d+/,
  );
  match(await lab(["hint", "8", "--lang", "zh"], { cwd }), /提示/);

  saveSolution(src);
  await lab(["check", "8"], { cwd });
  match(await script("verify:lesson", ["--started"], { cwd }), /yours: 5 passed, 0 failed/);

  const newer = windowsPath(join(scratch, "week 2.zip"));
  await lab(["publish", newer, "--lessons", "8", "9", "--solutions", "8"]);
  match(await lab(["update", newer], { cwd }), /New lessons: 09/);
  await lab(["diff", "8", "--yes"], { cwd });
  await lab(["submit", "8"], { cwd });
  const packed = [...(await readZip(join(cwd, "submission.zip")))].find(([name]) => name.endsWith(`/${RESOLVER}`));
  ok(packed && !String(packed[1]).includes("EXERCISE_NOT_IMPLEMENTED"), "the submission holds the student's work");

  const work = readFileSync(join(src, RESOLVER), "utf8");
  const [, backup = ""] = /saved in (.*)/.exec(await lab(["reset", "8", "--yes"], { cwd })) ?? [];
  equal(readFileSync(join(cwd, backup.replaceAll("\\", "/"), RESOLVER), "utf8"), work);
  equal(readFileSync(join(src, RESOLVER), "utf8"), shipped);
}

export async function marking(scratch: string): Promise<void> {
  const [download, out] = [join(scratch, "download"), join(scratch, "marks")];
  const handIn = (name: string) => {
    const src = join(download, name, LAB, "starter", "src");
    mkdirSync(src, { recursive: true });
    cpSync(join(CHECKOUT, LAB, "starter", "src"), src, { recursive: true });
    return src;
  };
  saveSolution(handIn("a 完成"));
  writeFileSync(join(handIn("b syntax"), RESOLVER), "export const = ;");
  writeFileSync(join(handIn("c loop"), "index.ts"), "for (;;);");

  const flags = ["--lesson", "8", "--no-homework", "--timeout", "60", "--unsandboxed", "--out", windowsPath(out)];
  match(await lab(["grade", windowsPath(download), ...flags]), /ran without a sandbox/);
  const { grades } = JSON.parse(readFileSync(join(out, "grades.json"), "utf8"));
  deepEqual(
    grades.map(({ status }: { status: string }) => status),
    ["passed", "error", "timeout"],
  );
  match(readFileSync(join(out, "gradebook.csv"), "utf8"), /a 完成,.*\b8\b/);
  const refusal = await lab(["grade", windowsPath(download)], { exitCode: 1 });
  match(refusal, /no sandbox here/);
  ok(existsSync(join(out, "class.html")));
}
