// Gives each student a label and a file name that no classmate shares.
import type { Person } from "../input/names.ts";
import type { RosterEntry } from "../input/roster.ts";

/** @example nameStudents([{ name: "A/B", id: "1" }, { name: "A/B", id: "2" }])[0]; // "A/B (1)", in the file "A_B (1)" */
export function nameStudents(people: (Person & Partial<RosterEntry>)[]): { student: string; fileName: string }[] {
  const [label, fileName] = [unique(), unique()];
  // Names that differ only past the cut of a file name count as the same.
  const startOf = (name: string) => [...name].slice(0, 35).join("");
  const counts = new Map<string, number>();
  for (const { name } of people) counts.set(startOf(name), (counts.get(startOf(name)) ?? 0) + 1);
  return people.map((person) => {
    const { name, id, systemId, email, accounts, aliases } = person;
    const number = id ?? systemId ?? email ?? accounts?.[0]?.replace(/.*:/, "") ?? aliases?.[0];
    const hasNamesake = (counts.get(startOf(name)) ?? 0) > 1;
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
  // The middle of a long name is cut, because its end holds the number that tells namesakes apart.
  const letters = [...name.toWellFormed()];
  const short = (letters.length > 60 ? [...letters.slice(0, 35), "…", ...letters.slice(-24)] : letters).join("");
  const safe = short.replace(/[<>:"/\\|?*\p{Cc}\p{Bidi_Control}]|^\.|[. ]$/gu, "_");
  return /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i.test(safe) ? `_${safe}` : safe;
}
