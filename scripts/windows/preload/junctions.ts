// Shows Linux's links to folders as junctions, to an account without Developer Mode, which can make no other link.
// Wine follows such a link in every call, so each call that concerns the link itself goes to ../link-server.ts.
import { constants, existsSync, readFileSync, realpathSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { LinkAnswer, LinkRequest } from "../link-server.ts";
import { amendStats, replace, type StatValues } from "./fs-binding.ts";

const JUNCTION_FLAG = 2;
const MODE = 1;
const PATIENCE_MS = 60_000;

export function standInForJunctions(folder: string): void {
  const ask = (...request: LinkRequest) => askServer(join(folder, "links"), request);

  replace("symlink", (target, path, flags) => () => {
    if (flags !== JUNCTION_FLAG) throw failure("EPERM", "symlink", plain(path));
    ask("symlink", plain(target), plain(path));
  });
  replace("readlink", (path, encoding) => {
    const encode = (text: string) => (encoding === "buffer" ? Buffer.from(text) : text);
    return isJunction(path) && (() => encode(ask("readlink", plain(path))));
  });
  replace("rename", (from, to) => isJunction(from) && (() => void ask("rename", plain(from), plain(to))));
  replace("unlink", (path) => isJunction(path) && (() => void ask("unlink", plain(path))));
  replace("rmdir", (path) => () => void ask("rmdir", plain(path)));

  amendStats("lstat", markJunction);
}

function plain(path: unknown): string {
  return resolve(String(path).replace(/^\\\\\?\\/, ""));
}

function failure(code: string, syscall: string, path: string): Error {
  return Object.assign(new Error(`${code}: ${syscall} '${path}'`), { code, errno: -1, syscall, path });
}

function markJunction(values: StatValues, path: unknown): void {
  const isFolder = (Number(values[MODE]) & constants.S_IFMT) === constants.S_IFDIR;
  if (isFolder && isJunction(path)) values[MODE] = constants.S_IFLNK | 0o666;
}

/** The installed packages do not change during a run, and Wine is slow to answer. */
const installed = new Map<string, boolean>();

function isJunction(given: unknown): boolean {
  const path = plain(given);
  const answer = installed.get(path) ?? leadsElsewhere(path);
  if (!/\\Temp\\/i.test(path)) installed.set(path, answer);
  return answer;
}

function leadsElsewhere(path: string): boolean {
  // A short name, such as PROGRA~1, also has another real path.
  if (basename(path).includes("~")) return false;
  try {
    const inPlace = join(realpathSync.native(dirname(path)), basename(path));
    return realpathSync.native(path).toLowerCase() !== inPlace.toLowerCase() && statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Through files, because the caller cannot wait for a socket. */
function askServer(folder: string, request: LinkRequest): string {
  const file = join(folder, `${process.pid}-${Math.random()}`);
  writeFileSync(`${file}.request`, `${JSON.stringify(request)}\n`);
  const [pause, deadline] = [new Int32Array(new SharedArrayBuffer(4)), Date.now() + PATIENCE_MS];
  while (!existsSync(`${file}.answer`)) {
    if (Date.now() > deadline) throw new Error("The link server does not answer");
    Atomics.wait(pause, 0, 0, 1);
  }
  const { code, value = "" }: LinkAnswer = JSON.parse(readFileSync(`${file}.answer`, "utf8"));
  unlinkSync(`${file}.answer`);
  if (code) throw failure(code, request[0], request.at(-1) as string);
  return value;
}
