// Plays a ripgrep that misbehaves: node stand-in.mjs <act> [ripgrep's arguments, ignored]
import { spawn } from "node:child_process";
import { closeSync, renameSync, writeFileSync } from "node:fs";

const line = (record) => `${JSON.stringify(record)}\n`;
const match = line({ type: "match", data: { path: { text: "./a.txt" }, line_number: 1, lines: { text: "needle\n" } } });
const { stdout, stderr } = process;
const exit = (code) => () => process.exit(code);

const acts = {
  // 101 is the exit code of a Rust program that panics.
  panic: () => stdout.write(match + match.slice(0, 20), exit(101)),
  killed: () =>
    stdout.write(match, () => (process.platform === "win32" ? process.exit(3) : process.kill(process.pid, "SIGKILL"))),
  // More than a pipe holds.
  warn: () => stderr.write("warning\n".repeat(100_000), () => stdout.write(match, exit(0))),
  // The second half of its complaint arrives after its exit.
  complain() {
    const late = 'setTimeout(() => process.stderr.write(Buffer.from("权限").subarray(1)), 50)';
    stderr.write(Buffer.from("没有权").subarray(0, 7));
    spawn(process.execPath, ["-e", late], { stdio: "inherit", detached: true });
    stdout.write(match, exit(2));
  },
  busy: () => setInterval(() => stdout.write(line({ type: "begin" })), 10),
  mute: () => stdout.write(match, () => closeSync(1)),
  garbled: () => stdout.write("not JSON\n"),
  endless: () => setInterval(() => stdout.write(match), 1),
};

// Neither a request to stop nor a closed pipe ends this process.
process.on("SIGTERM", () => {});
stdout.on("error", () => {});
// If the code under test forgets it, it still does not stay for ever.
setTimeout(() => {
  writeFileSync("gave-up", "");
  process.exit(99);
}, 12_000);
function announce() {
  // Renamed into place, so that the test never reads half a number.
  writeFileSync("pid.tmp", String(process.pid));
  renameSync("pid.tmp", "pid");
}
const act = process.argv[2];
// The test takes the file to mean that the act has begun.
if (act === "busy") setTimeout(announce, 100);
else announce();
acts[act]();
