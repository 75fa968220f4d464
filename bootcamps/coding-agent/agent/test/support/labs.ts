// Stands in for a student whose starters hold the solutions.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { courseOf } from "../../course.ts";
import { PART_NAMES } from "../../mine/labs.ts";

const LABS = fileURLToPath(new URL("../../../labs", import.meta.url));

/** The labs that supply a part of the agent. */
export const NUMBERS = Object.keys(PART_NAMES).sort();

/** A host in which these labs pass; by default, all. */
export function passing(numbers = NUMBERS, ownFolder?: string) {
  const standings = readdirSync(LABS).map((name) => {
    const [number, passes] = [name.slice(0, 2), numbers.includes(name.slice(0, 2))];
    return { number, passes, entry: join(LABS, name, passes ? "solution" : "starter", "src", "index.ts") };
  });
  return { course: async () => courseOf(async () => standings, ownFolder) };
}
