// A made-up term of labs 07 and 08, as Canvas and Moodle would hand it over.
// To try the desk on it: pnpm verify:class --sample <new folder>
import { makeZip } from "../../packages/course-kit/src/lab/archive.ts";
import { readSource, type SourceFiles } from "../../packages/course-kit/src/lab/files.ts";
import { findLab, type Lab, loadLab, sourceDir } from "../../packages/course-kit/src/lab/lab.ts";
import { derivePitfall } from "../../packages/course-kit/src/lab/pitfall.ts";
import { withoutRegionMarks } from "../../packages/course-kit/src/lab/regions.ts";
import { shippedStarter } from "../../packages/course-kit/src/lab/shipped.ts";
import { fullName, under } from "../../packages/course-kit/test/grade/layouts.ts";
import { makeClass, type Pupil } from "./students.ts";

/** Each one's name is the other's reversed. */
const REVERSED: Record<number, Partial<Pupil>> = {
  9: { given: "Li", family: "Yang" },
  11: { given: "Yang", family: "Li" },
};

const ON_THE_RACE = [
  "The attacker waits until realpath has approved docs/notes.txt, renames docs, and puts a link to /etc in its place. Our read then follows the link. A second check only makes a second gap.",
  "检查通过之后、读取之前，另一个进程把目录换成指向工作区外的符号链接。再检查一次也没用，因为第二次检查和读取之间仍然有空隙。",
  "Because the file can change between the check and the read.",
  "Check, swap, read. However often we check, the last check is still followed by an open() that looks the path up again.\n\nOpen first, then check the descriptor.",
  "因为 realpath 太慢了。",
  "It can swap the folder for a link after the check. Checking twice fixes it, as long as the second check is right before the read.",
  "1. 我们检查 a/b.txt；2. 对方把 a 换成链接；3. 我们读到了外面的文件。对方可以在每次检查时换回来，所以检查几次都一样。",
  'A name like <img src=x onerror="document.title=1"> is only text to the check, so the link behind it can change.',
];
const ON_THE_NAME = [
  "A guess could run delete_file when the model meant delete_line. A suggestion costs one more turn, and a wrong call may not be undone.",
  "名字相近不代表意图相同。替模型执行会绕过它自己的判断，审计日志里也对不上。",
  "The policy was checked for the name that the model sent.",
];

export function sampleClass(courseDir: string): Pupil[] {
  return makeClass(labOf(courseDir, "8")).map((pupil, index) => ({ ...pupil, ...REVERSED[index] }));
}

export function labOf(courseDir: string, lesson: string): Lab {
  return loadLab(courseDir, findLab(courseDir, lesson));
}

/** What a student writes for a lab. Most of the class solve lab 07, and every fifth falls into its first pitfall. */
export function workOn(lab: Lab, pupil: Pupil, index: number): { files: SourceFiles; answer: string } {
  if (lab.name.startsWith("08")) {
    const answer = ON_THE_RACE[index % ON_THE_RACE.length] as string;
    // The first sixteen come in identical pairs.
    return { files: pupil.kind.files, answer: index < 16 ? answer : `${answer} (${pupil.given})` };
  }
  const code =
    index % 5 === 4 ? derivePitfall(lab, lab.manifest.pitfalls[0]?.id ?? "") : readSource(sourceDir(lab, "solution"));
  const files = [...withoutRegionMarks(code)].map(([path, text]): [string, string] => [
    path,
    path === "index.ts" ? `// Mine.\n${text}` : text,
  ]);
  return { files: new Map(files), answer: ON_THE_NAME[index % ON_THE_NAME.length] as string };
}

/** The zip that `lab submit` would write. */
export function submissionOf(lab: Lab, { files, answer }: ReturnType<typeof workOn>): Promise<Buffer> {
  const starter = shippedStarter(lab);
  const own = [
    ...under("src", new Map([...starter.files, ...files])),
    ["ANSWERS.md", `${starter.questions}\n${answer}\n`],
  ];
  return makeZip(under(`labs/${lab.name}/starter`, own as [string, string][]));
}

/** Canvas's download of a lesson. The second student is late. */
export async function canvasDownload(lab: Lab, pupils: Pupil[]): Promise<Buffer> {
  const files: [string, Buffer][] = [];
  for (const [index, pupil] of pupils.entries()) {
    if (pupil.kind.name === "absent") continue;
    const name = canvasName(pupil, index, Number.parseInt(lab.name, 10) * 1000 + index, index === 1);
    files.push([name, await submissionOf(lab, workOn(lab, pupil, index))]);
  }
  return makeZip(files);
}

export function canvasName({ given, family }: Pupil, index: number, attachment: number, isLate: boolean): string {
  const owner = `${family}${given}`.toLowerCase().replace(/[^\p{L}\p{N}_]/gu, "");
  return `${owner}_${isLate ? "LATE_" : ""}${800 + index}_${attachment}_submission.zip`;
}

export function canvasGradebook(pupils: Pupil[]): string {
  const rows = pupils.map((pupil, index) => {
    const name = fullName(pupil).includes(" ") ? `"${pupil.family}, ${pupil.given}"` : fullName(pupil);
    return `${name},${800 + index},${pupil.id},s${pupil.id},Agents 1,,,7.50,75.00`;
  });
  return [
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Lab 7 (4407),Lab 8 (4408),Quiz 8 (4500),Current Score",
    ",,,,,Manual Posting,Manual Posting,,",
    "    Points Possible,,,,,20.00,100.00,10.00,(read only)",
    ...rows,
    '"Student, Test",999,,9f1c,Agents 1,,,,\n',
  ].join("\n");
}

export function moodleWorksheet(pupils: Pupil[]): string {
  const rows = pupils.map(
    (pupil, index) =>
      `"Participant ${900 + index}","${fullName(pupil)}",s${pupil.id}@example.edu,"Submitted for grading",,50.00,Yes,"Monday, 2 March 2026, 10:11 AM",-,`,
  );
  const heading =
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"';
  return `${[heading, ...rows].join("\n")}\n`;
}
