import { execFileSync } from "node:child_process";
import { needs } from "./needs.ts";

// Git for Windows knows this name too, and not the one that Node gives.
const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];

/** Runs the real git in `cwd`, with none of this user's settings. */
export function git(cwd: string, args: string[], input?: string) {
  needs("git");
  return execFileSync("git", [...identity, ...args], {
    cwd,
    env,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: "pipe",
  });
}
