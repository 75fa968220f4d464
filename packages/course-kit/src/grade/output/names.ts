// Gives each student a label and a file name that no classmate shares.
import type { Person } from "../input/names.ts";

/** @example nameStudents([{ name: "A/B", id: "1" }, { name: "A/B", id: "2" }])[0]; // "A/B (1)", in the file "A_B (1)" */
export function nameStudents(people: Person[]): { student: string; fileName: string }[] {
  const [label, fileName] = [unique(), unique()];
  return people.map((person) => {
    const { name, id, systemId, email } = person;
    const number = id ?? systemId ?? email;
    const hasNamesake = people.some((other) => other !== person && other.name === name);
    const student = label(hasNamesake && number ? `${name} (${number})` : name || (number ?? "_"));
    return { student, fileName: fileName(portable(student)) };
  });
}

/** Numbers each repeat. Letter case and Unicode form are ignored, as Windows and macOS ignore them in file names. */
function unique(): (text: string) => string {
  const taken = new Set<string>();
  const keyOf = (text: string) => text.normalize().toLowerCase();
  return (text) => {
    let result = text;
    for (let count = 2; taken.has(keyOf(result)); count++) result = `${text} (${count})`;
    taken.add(keyOf(result));
    return result;
  };
}

function portable(name: string): string {
  const short = [...name.toWellFormed()].slice(0, 60).join("");
  const safe = short.replace(/[<>:"/\\|?*\p{Cc}\p{Bidi_Control}]|^\.|[. ]$/gu, "_");
  return /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i.test(safe) ? `_${safe}` : safe;
}
