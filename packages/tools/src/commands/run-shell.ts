// The tool `run_shell`: a bash script, only ever in the sandbox. It may see and change no more than the file tools may.

import { delimiter, join, resolve } from "node:path";
import * as z from "zod";
import { ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import type { ToolDefinition } from "../tool.ts";
import { accessOf, defineBuiltIn, loggable, pathField, positiveInteger, requireGrant } from "../tool-parts.ts";
import { checkPath, lookUp } from "../workspace-path.ts";
import { describeNetwork, policyOf, type ShellSettings, shellSettingsSchema, withTimeout } from "./actions.ts";
import { commandResultSchema, keepingOutput, showResult } from "./output.ts";
import { wordSchema } from "./slots.ts";

/** Linux takes 128 KiB for one argument. */
const SCRIPT_BYTES = 120_000;

export const runShellTool: ToolDefinition = defineBuiltIn({
  name: "run_shell",
  effect: "run",
  settings: shellSettingsSchema,
  description: ({ settings }) =>
    `Run a bash script in a sandbox with ${describeNetwork(settings)}, for up to ${settings.timeoutMs ?? LIMITS.shellTimeoutMs} ms. ` +
    "Its writes land when it ends, as one change. Background jobs end with it. Secret files are absent; " +
    (policyOf(settings).git ? "git can only read." : ".git is hidden."),
  input: z.object({ script: wordSchema.min(1), cwd: pathField.optional(), timeoutMs: positiveInteger }),
  output: commandResultSchema,
  redact: (input) => loggable(input, "cwd"),
  files: ({ files = [] }) => files.map(({ path, sha256 }) => ({ path, sha256 })),
  toText: showResult,
  async prepare({ script, cwd = ".", timeoutMs }, context) {
    if (Buffer.byteLength(script) > SCRIPT_BYTES) {
      throw new ToolError("INVALID_INPUT", `The script is over ${SCRIPT_BYTES} bytes`, {
        hint: "Use write_file for long text.",
      });
    }
    const { path = [], sandbox = true, ...settings }: ShellSettings = context.settings;
    const shell = { name: "run_shell", args: [], sandbox, isShell: true };
    const limits = { timeoutMs: LIMITS.shellTimeoutMs, maxOutputBytes: LIMITS.shellOutputBytes };
    const action = withTimeout({ ...limits, ...settings, ...shell }, timeoutMs);
    const reader = accessOf(context, requireGrant(context, "read_file").rules);
    for (const access of [reader, accessOf(context)]) await checkPath(access, cwd, "folder");

    const { environmentOf, locate } = await import("./launch.ts");
    const { openSandbox, runSandboxed } = await import("./sandboxed.ts");
    const box = await openSandbox(action, context);
    const env = environmentOf(action, context.root);
    const bash = locate("bash", env, context.root);
    env.PATH = [...path.map((folder) => resolve(box.root, folder)), env.PATH].join(delimiter);
    const argv = [bash, "--noprofile", "--norc", "-c", "--", script] as const;
    const folder = lookUp(reader, cwd, "folder").realPath;
    const command = { argv, cwd: join(box.root, folder), env, keepsEnds: true };
    return {
      preview: { summary: `Run a shell script in the sandbox, in ${folder || "the root"}`, detail: script },
      needs: ["read_file"],
      run: () => keepingOutput(context, () => runSandboxed(box, action, command, context)),
    };
  },
});
