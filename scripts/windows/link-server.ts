// The Linux side of preload/junctions.ts: makes, reads, moves and removes the links that stand in for junctions.
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { DRIVE, STAND_INS, windowsPath } from "./machine.ts";

const CALLS = {
  symlink: (target: string, path: string) => fs.symlinkSync(target, path),
  readlink: (path: string) => windowsPath(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path))),
  rename: (from: string, to: string) => fs.renameSync(from, to),
  unlink: (path: string) => fs.unlinkSync(path),
  rmdir(path: string) {
    if (fs.lstatSync(path).isSymbolicLink()) return fs.unlinkSync(path);
    // Wine does not list a link that leads nowhere, so no caller can have removed it.
    const entries = fs.readdirSync(path).map((name) => join(path, name));
    if (!entries.some(fs.existsSync)) for (const entry of entries) fs.unlinkSync(entry);
    fs.rmdirSync(path);
  },
};

export type LinkRequest = [call: keyof typeof CALLS, ...paths: string[]];
export type LinkAnswer = { value?: string; code?: string };

/** Serves until this process ends. */
export function serveLinks(): void {
  const folder = join(STAND_INS, "links");
  const serve = () => {
    for (const name of fs.readdirSync(folder).filter((each) => each.endsWith(".request"))) {
      const file = join(folder, name);
      const text = fs.readFileSync(file, "utf8");
      if (!text.endsWith("\n")) continue;
      const done = file.replace(/request$/, "done");
      fs.rmSync(file);
      fs.writeFileSync(done, JSON.stringify(answer(JSON.parse(text))));
      fs.renameSync(done, file.replace(/request$/, "answer"));
    }
  };
  fs.watch(folder, serve).unref();
}

function answer([call, ...paths]: LinkRequest): LinkAnswer {
  try {
    return { value: CALLS[call](...(paths.map(linuxPath) as [string, string])) ?? undefined };
  } catch (error) {
    return { code: (error as NodeJS.ErrnoException).code ?? "EIO" };
  }
}

/** As Windows does, it takes a name in any letter case. */
function linuxPath(path: string): string {
  const spell = (folder: string, name: string) => {
    if (fs.existsSync(join(folder, name)) || !fs.existsSync(folder)) return join(folder, name);
    return join(folder, fs.readdirSync(folder).find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  };
  return path.split("\\").slice(1).reduce(spell, DRIVE);
}
