// Tries a small sandbox to learn what this machine allows, and says what the user can do about the rest.

import { tmpdir } from "node:os";
import { join } from "node:path";
import { ToolError } from "../core/errors.ts";
import { runProcess } from "../system/run-process.ts";
import { type SandboxRequest, sandboxArgv } from "./bubblewrap.ts";
import { Overlay, type OverlaySupport } from "./overlay.ts";

/** `reason` and `remedy` are sentences for a person. */
export type SandboxStatus = { available: true } | { available: false; reason: string; remedy: string };

const APPARMOR_STEP =
  "On Ubuntu 24.04 or newer, AppArmor blocks it until its profile is loaded: install apparmor-profiles, " +
  "copy /usr/share/apparmor/extra-profiles/bwrap-userns-restrict to /etc/apparmor.d/, and reload apparmor.";

const SANDBOX_REMEDY =
  process.platform === "linux"
    ? `Install the package bubblewrap, and allow user namespaces. ${APPARMOR_STEP}`
    : 'Work under Linux, WSL 2 or a container; or give the action "mode": "ask" and no "sandbox".';

export const OVERLAY_REMEDY: string =
  "Use Linux 5.11 and bubblewrap 0.11 or newer, with the workspace and AGENT_STATE_DIR on a local disk. " +
  `${APPARMOR_STEP} An action with "sandbox": { "writable": false } runs without an overlay.`;

const PROBE_TIMEOUT_MS = 20_000;

/** Whether a sandbox starts at all. No bubblewrap is taken from `workspace`, a real path. Never rejects. */
export async function probeSandbox(workspace?: string): Promise<SandboxStatus> {
  const reason = await failureOf({ cwd: workspace ?? "/dev", readOnly: workspace ? [workspace] : [] });
  return reason === undefined ? { available: true } : { available: false, reason, remedy: SANDBOX_REMEDY };
}

/** Finds a way to mount an overlay on `root`, and a folder that can hold its writes. */
export async function probeOverlay(root: string, stateDir: string): Promise<OverlaySupport> {
  let reason: string | undefined;
  // The writes can lie neither in the workspace nor on another overlay, which is what a container's own disk is.
  for (const parent of [join(stateDir, "sandbox"), tmpdir(), "/dev/shm"]) {
    for (const mounter of ["bubblewrap", "unshare"] as const) {
      const overlay = await Overlay.create(root, { parent, mounter }).catch(() => undefined);
      if (!overlay) continue;
      const failure = await failureOf({ cwd: root, overlay: { ...overlay.mount, writable: true } });
      await overlay.remove();
      if (failure === undefined) return { parent, mounter };
      reason ??= failure;
    }
  }
  return { reason: `No overlay can be mounted, so a command's writes could not be checked. ${reason ?? ""}`.trim() };
}

async function failureOf(request: Omit<SandboxRequest, "argv">): Promise<string | undefined> {
  try {
    const argv = sandboxArgv({ ...request, argv: ["/bin/sh", "-c", ":"] });
    const run = await runProcess({ argv, cwd: "/", env: {}, timeoutMs: PROBE_TIMEOUT_MS, maxOutputBytes: 4_096 });
    if (run.exitCode === 0) return undefined;
    // What follows the first slash would be a host path.
    const said = run.stderr.toString().trim().split(/[\n/]/)[0] || run.ending;
    return `bubblewrap cannot start this sandbox (${said})`;
  } catch (error) {
    return error instanceof ToolError ? error.reason : "bubblewrap cannot be started";
  }
}
