// What a test may need of its system, and why it is skipped where that is missing.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { TestRunner } from "vitest";

export const isWindows = process.platform === "win32";
const isWine = isWindows && "WINELOADER" in process.env;
const hasProc = fs.existsSync("/proc/self/fd");
const SYSTEM = isWindows ? "Windows" : process.platform === "darwin" ? "macOS" : process.platform;

const onlyOnLinux = (what: string) => process.platform !== "linux" && `${SYSTEM} lacks ${what}`;
const notOnWindows = (what: string) => isWindows && `Windows lacks ${what}`;
const notUnderWine = (what: string) => isWine && `Wine lacks ${what}`;

function notInstalled(...programs: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const isIn = (folder: string, program: string) => fs.existsSync(join(folder, isWindows ? `${program}.exe` : program));
  const missing = programs.filter((program) => !folders.some((folder) => isIn(folder, program)));
  return missing.length > 0 && `This machine lacks ${missing.join(" and ")}`;
}

/** For each need, the reason why this system cannot meet it. `pnpm verify:windows` accepts no other skip. */
const UNMET = {
  "/proc": !hasProc && `${SYSTEM} lacks /proc`,
  prlimit: onlyOnLinux("prlimit") || notInstalled("prlimit"),
  script: onlyOnLinux("util-linux's script, which gives a program a terminal") || notInstalled("script"),
  sandbox: onlyOnLinux("the sandbox") || notInstalled("bash", "awk", "tar", "gzip"),
  "disk images": onlyOnLinux("loop devices, for mounting a disk image"),
  "short names": onlyOnLinux("ntfs-3g") || notInstalled("setfattr"),
  "Linux ACLs": !hasProc && `${SYSTEM} lacks Linux's ACLs and extended attributes`,
  "ACL programs": notInstalled("setfacl", "setfattr", "getfattr"),
  "any name": onlyOnLinux("file names of any bytes"),
  modes: notOnWindows("POSIX modes and owners"),
  signals: notOnWindows("POSIX signals"),
  sh: notOnWindows("sh") || notInstalled("sh"),
  FIFOs: notOnWindows("FIFOs") || notInstalled("mkfifo"),
  "POSIX names": notOnWindows("file names with such characters as : * ? or a line break"),
  "file links": inFolder(refusesFileLinks) && "Windows lacks links other than junctions, without Developer Mode",
  "letter case": inFolder(ignoresCase) && `${SYSTEM} lacks names that differ only in letter case`,
  "POSIX links": notOnWindows("links whose .. is resolved as POSIX does"),
  "birth times": notUnderWine("the time of a folder's birth"),
  "real junctions": notUnderWine("junctions in a process with a cleared environment"),
  "atomic append": notUnderWine("an atomic append to a file"),
  "named locks":
    (process.platform === "darwin" && "macOS lacks names that one process can hold") ||
    notUnderWine("a named pipe that only one process can hold"),
  "cmd.exe": notUnderWine("cmd.exe's exit code for a missing program"),
  git: notUnderWine("git: no Windows build of it is installed there") || notInstalled("git"),
};
export type Need = keyof typeof UNMET;

export const has = (need: Need) => !UNMET[need];

/** For a tree that is still worth testing without its links to files: `{ ...where("file links", { a: { link: "b" } }) }`. */
export const where = <T extends object>(need: Need, entries: T) => (has(need) ? entries : ({} as T));

/**
 * Skips the running test, with the reason, unless this system has all of these.
 * @example test("a private file stays private", () => { needs("modes"); … });
 */
export function needs(...all: Need[]) {
  const reason = all.map((need) => UNMET[need]).find(Boolean);
  if (reason) TestRunner.getCurrentTest()?.context.skip(reason);
}

function inFolder(probe: (folder: string) => boolean) {
  const folder = fs.mkdtempSync(join(tmpdir(), "needs-"));
  try {
    return probe(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function ignoresCase(folder: string) {
  fs.writeFileSync(join(folder, "a"), "");
  return fs.existsSync(join(folder, "A"));
}

function refusesFileLinks(folder: string) {
  try {
    fs.symlinkSync("target", join(folder, "link"), "file");
    return false;
  } catch (error) {
    if (isWindows) return true;
    throw error;
  }
}
