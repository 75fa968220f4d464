// What Canvas and Moodle make of an uploaded file, by the rules in their source. It shares no code with `lab return`.
// Canvas: lib/gradebook_importer.rb, and infer_comment_context_from_filename in app/models/assignment.rb.
// Moodle: mod/assign/feedback/offline/importgradeslib.php and mod/assign/feedback/file/importziplib.php.
import { equal, match, ok } from "node:assert/strict";

/** Each student's grade for one assignment, by Canvas's user number. */
export function importIntoCanvas(csv: string, assignment: number): Map<number, string> {
  const [heading = [], ...rows] = rowsOf(csv);
  ok(heading.length > 3 && heading[0]?.includes("Student") && heading[1]?.includes("ID"), "Invalid header row");
  const hasSis = /SIS\s+User\s+ID/.test(heading[2] ?? "") && /SIS\s+Login\s+ID/.test(heading[3] ?? "");
  match(heading[hasSis ? 4 : 2] ?? "", /Section/);
  const column = heading.findIndex((title) => title.endsWith(`(${assignment})`));
  const isStudent = (row: string[]) =>
    !row[0]?.includes("Points Possible") && !row.every((cell) => /^\s*(Muted|Manual Posting.*)?\s*$/i.test(cell));
  for (const row of rows) equal(row.length, heading.length);
  return new Map(rows.filter(isStudent).map((row) => [Number(row[1]), row[column]?.trim() ?? ""]));
}

/** Canvas takes the first two numbers of a file's name for the user and for an attachment of their submission. */
export function canvasComment(path: string): { user: number; attachment: number } {
  const [user, attachment] = (path.split("/").at(-1) ?? "").split("_").filter((part) => /^\d+$/.test(part));
  return { user: Number(user), attachment: Number(attachment) };
}

/** Each participant's grade, by Moodle's number for them. */
export function importIntoMoodle(csv: string): Map<number, string> {
  const [heading = [], ...rows] = rowsOf(csv);
  const [id = -1, grade = -1, modified = -1] = ["Identifier", "Grade", "Last modified (grade)"].map((name) =>
    heading.indexOf(name),
  );
  ok(id >= 0 && grade >= 0 && modified >= 0, "The worksheet lacks a column that Moodle needs");
  for (const row of rows) equal(row.length, heading.length);
  return new Map(rows.map((row) => [Number(row[id]?.slice("Participant ".length)), row[grade] ?? ""]));
}

/** Moodle splits a folder's name at `_` into a name, the participant, and the type and name of a plugin. */
export function moodleParticipant(path: string): number {
  const [, participant, type, plugin] = (path.split("/")[0] ?? "").split("_");
  equal(`${type}_${plugin}`, "assignsubmission_file");
  return Number(participant);
}

/** The samples have no line break or quote inside a cell. */
function rowsOf(csv: string): string[][] {
  const lines = csv
    .replace(/^\ufeff/, "")
    .trimEnd()
    .split("\n");
  return lines.map((line) =>
    [...`${line},`.matchAll(/(?:"([^"]*)"|([^,"]*)),/g)].map(([, quoted, bare]) => quoted ?? bare ?? ""),
  );
}
