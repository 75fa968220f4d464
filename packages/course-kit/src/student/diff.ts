// `lab diff`: shows a student's code against the solution.
import { structuredPatch } from "diff";
import { differingFiles } from "../lab/files.ts";
import { hasSolution, type Lab, sourceDir } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import { withoutRegionMarks } from "../lab/regions.ts";
import { readStudentCode } from "../lab/student-code.ts";
import type { Context, Style, Ui } from "../ui/ui.ts";

const MAX_CHANGED_LINES = 2000;
const STYLES: Record<string, Style> = { "+": "green", "-": "red" };

/** `lab diff`. Resolves to false if the student chose not to look. */
export async function diff({ ui }: Context, lab: Lab, suite: Suite, confirmed: boolean): Promise<boolean> {
  const hint = ui.labCommand("hint", lab.name, suite);
  if (!hasSolution(lab)) {
    ui.say(
      `The solution of ${lab.name} has not been released. For a hint: ${hint}`,
      `${lab.name} 的参考答案还没有发布。需要提示：${hint}`,
    );
    return false;
  }
  ui.say(`This shows the answer. For a smaller step: ${hint}`, `这会显示答案。只想要一点提示：${hint}`, "yellow");
  if (!confirmed && !(await ui.confirm("Show the solution?", "要显示参考答案吗？"))) {
    ui.say("Nothing was shown. Answer y, or add --yes.", "未显示答案。如需查看，请回答 y，或加上 --yes。");
    return false;
  }
  const side = suite === "lab" ? "solution" : "homework-solution";
  const yours = withoutRegionMarks(readStudentCode(sourceDir(lab, "starter")));
  const theirs = withoutRegionMarks(readStudentCode(sourceDir(lab, side)));
  // A homework solution may import the lab's solution for the rest, so a file that it lacks is no difference.
  const paths = differingFiles(yours, theirs).filter((path) => suite === "lab" || theirs.has(path));
  for (const path of paths) {
    ui.line(`--- starter/src/${path}\n+++ ${side}/src/${path}`, "bold");
    showChanges(ui, yours.get(path) ?? "", theirs.get(path) ?? "");
  }
  if (paths.length === 0) ui.say("Your code is the same as the solution.", "你的代码与参考答案相同。");
  return true;
}

function showChanges(ui: Ui, yours: string, theirs: string): void {
  const patch = structuredPatch("", "", yours, theirs, "", "", { context: 3, maxEditLength: MAX_CHANGED_LINES });
  if (!patch) ui.say("These files differ too much to compare.", "两个文件差别太大，无法比较。");
  for (const { oldStart, oldLines, newStart, newLines, lines } of patch?.hunks ?? []) {
    ui.line(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, "cyan");
    for (const line of lines) ui.line(line, STYLES[line.charAt(0)]);
  }
}
