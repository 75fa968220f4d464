// Tries a small sandbox to learn what this machine allows, and says what the user can do about the rest.

import { tmpdir } from "node:os";
import { join } from "node:path";
import { listPaths } from "../core/cut.ts";
import { ToolError } from "../core/errors.ts";
import { pathInside } from "../core/paths.ts";
import { smallText } from "../system/files.ts";
import { runProcess } from "../system/run-process.ts";
import { type SandboxRequest, sandboxArgv } from "./bubblewrap.ts";
import { Overlay, type OverlayPlace } from "./overlay.ts";

/** `reason` and `remedy` are sentences for a person. */
export type SandboxStatus = { available: true } | { available: false; reason: string; remedy: string };

/** Where scratch folders are made, and why no overlay can be mounted from there, if none can. */
export type OverlaySupport = { place?: OverlayPlace; lack?: ToolError };

const UBUNTU_STEP =
  "On Ubuntu 24.04, AppArmor blocks the user namespaces that this needs, until you run: " +
  "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0.";

const SANDBOX_REMEDY =
  process.platform === "linux"
    ? `Install the package bubblewrap. ${UBUNTU_STEP} A Docker container with default settings cannot hold a sandbox.`
    : 'Work under Linux or WSL 2; or give the action "mode": "ask" and no "sandbox".';

const READ_ONLY_STEP = 'An action with "sandbox": { "writable": false } runs without an overlay.';
const OVERLAY_REMEDY =
  "Use Linux 5.11 or newer, and bubblewrap 0.11 or util-linux's unshare, with the workspace and AGENT_STATE_DIR on a " +
  `local disk. ${UBUNTU_STEP} ${READ_ONLY_STEP}`;

const PROBE_TIMEOUT_MS = 20_000;

export function unavailable(reason: string, remedy: string = OVERLAY_REMEDY): ToolError {
  return new ToolError("SANDBOX_UNAVAILABLE", reason, { hint: `Nothing was run. For the user: ${remedy}` });
}

/** Whether a sandbox starts at all. No bubblewrap is taken from `workspace`, a real path. Never rejects. */
export async function probeSandbox(workspace?: string): Promise<SandboxStatus> {
  const reason = await failureOf({ cwd: workspace ?? "/dev", readOnly: workspace ? [workspace] : [] });
  return reason === undefined ? { available: true } : { available: false, reason, remedy: SANDBOX_REMEDY };
}

/** Finds a way to mount an overlay on `root`, and a folder that can hold its writes. */
export async function probeOverlay(root: string, stateDir: string): Promise<OverlaySupport> {
  let reason: string | undefined;
  let place: OverlayPlace | undefined;
  // The writes can lie neither in the workspace nor on another overlay, which is what a container's own disk is.
  for (const parent of [join(stateDir, "sandbox"), tmpdir(), "/dev/shm"]) {
    for (const mounter of ["bubblewrap", "unshare"] as const) {
      await using overlay = await Overlay.create(root, { parent, mounter }).catch(() => undefined);
      if (!overlay) continue;
      const failure = await failureOf({ cwd: root, overlay: { ...overlay.mount, writable: true } });
      if (failure === undefined) return { place: { parent, mounter } };
      reason ??= failure;
      place ??= { parent, mounter };
    }
  }
  const general = `No overlay can be mounted, so a command's writes could not be checked. ${reason ?? ""}`.trim();
  return { place, lack: blockingMounts(root) ?? unavailable(general) };
}

/** Linux lets no ordinary user put an overlay on a folder with a mount in it, since that would uncover what lies beneath. */
export function blockingMounts(root: string): ToolError | undefined {
  const paths = mountPoints().flatMap((point) => pathInside(root, point) || []);
  if (paths.length === 0) return undefined;
  return unavailable(
    `No overlay can be mounted, since the workspace holds a mount at ${listPaths(paths, 5)}`,
    `Unmount it, or mount it elsewhere, link to it, and name that folder under "sandbox.readOnly". ${READ_ONLY_STEP}`,
  );
}

function mountPoints(): string[] {
  // The fifth field is the mount point, with spaces and the like as octal escapes.
  const unescaped = (text = "") =>
    text.replace(/\\(\d{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));
  const lines = smallText("/proc/self/mountinfo").split("\n").filter(Boolean);
  return [...new Set(lines.map((line) => unescaped(line.split(" ")[4])))];
}

async function failureOf(request: Omit<SandboxRequest, "argv">): Promise<string | undefined> {
  try {
    const argv = sandboxArgv({ ...request, argv: ["/bin/sh", "-c", ":"] });
    const run = await runProcess({ argv, cwd: "/", env: {}, timeoutMs: PROBE_TIMEOUT_MS, maxOutputBytes: 4_096 });
    if (run.exitCode === 0) return undefined;
    // Cut bubblewrap's message at its first slash, so that it names no host path.
    const said = run.stderr.toString().trim().split(/[\n/]/)[0] || run.ending;
    return `bubblewrap cannot start this sandbox (${said})`;
  } catch (error) {
    return error instanceof ToolError ? error.reason : "bubblewrap cannot be started";
  }
}
