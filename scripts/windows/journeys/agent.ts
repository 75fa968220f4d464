// The agent and the demo on Windows, with their defaults, none of which may need the sandbox.
import { match } from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../machine.ts";
import { script } from "../wine.ts";

const LAB = join(CHECKOUT, "bootcamps", "coding-agent", "labs", "08-safe-file-tools");

export async function agent(): Promise<void> {
  match(await script("demo", []), /REFUSED OUTSIDE_WORKSPACE[\s\S]*Exit code 0/);
  match(await script("agent", ["task"], { exitCode: 1 }), /\$env:AGENT_MODEL_URL = /);
  match(await script("agent", ["--demo"]), /Exit code 0/);
  await script("agent", ["eval", "--demo", "off-by-one"]);

  const [starter, kept] = [join(LAB, "starter", "src"), join(LAB, "starter", "src.kept")];
  cpSync(starter, kept, { recursive: true });
  try {
    cpSync(join(LAB, "solution", "src"), starter, { recursive: true });
    match(await script("agent", ["--mine", "--show", "08"]), /PARENT_SEGMENT.*\[your 08\]/);
  } finally {
    rmSync(starter, { recursive: true });
    cpSync(kept, starter, { recursive: true });
    rmSync(kept, { recursive: true });
  }
}
