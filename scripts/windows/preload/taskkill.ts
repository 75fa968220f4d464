// Wine's taskkill has no /t. This ends the same processes: one that is running, and its descendants in the process table.
import childProcess from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

const { spawnSync } = childProcess;

export function standInForTaskkill(folder: string): void {
  const standIn = (program: string, args: string[], options: object) => {
    if (!/\\taskkill\.exe$/i.test(program) || !args.includes("/t")) return spawnSync(program, args, options);
    const table = processTable(join(folder, "tables", `${process.pid}-${Math.random()}`));
    const tree = new Set(table.map(({ pid }) => pid).filter((pid) => String(pid) === args[args.indexOf("/pid") + 1]));
    for (const member of tree) for (const { pid, parent } of table) if (parent === member) tree.add(pid);
    for (const pid of tree) {
      try {
        process.kill(pid);
      } catch {
        // It ended with its parent.
      }
    }
    return { status: tree.size > 0 ? 0 : 128 };
  };
  Object.assign(childProcess, { spawnSync: standIn });
}

/** Through a file: wmic may start a service, which would inherit a pipe and hold it open for good. */
function processTable(file: string): { parent: number; pid: number }[] {
  const output = openSync(file, "w");
  const query = ["process", "get", "ParentProcessId,ProcessId"];
  spawnSync("C:\\windows\\system32\\wbem\\wmic.exe", query, { stdio: ["ignore", output, "ignore"] });
  closeSync(output);
  const rows = [...readFileSync(file, "utf16le").matchAll(/^(\d+) +(\d+)/gm)];
  rmSync(file, { force: true });
  return rows.map(([, parent, pid]) => ({ parent: Number(parent), pid: Number(pid) }));
}
