// `createExecutor`: loads the policy, and starts one `RequestRun` for each request.

import { randomUUID } from "node:crypto";
import * as z from "zod";
import { Walk } from "../boundary/walk.ts";
import { onAbort } from "../core/async.ts";
import { failingAs, quote, ToolError, throwIfAborted } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { signalSchema, validate } from "../core/validate.ts";
import { WorkspaceSecrets } from "../secrets/workspace-secrets.ts";
import { defaultAuditFile, reservedPaths } from "../system/state-folder.ts";
import type { ToolDefinition } from "../tool.ts";
import { Session } from "../tool-parts.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Approver, Preapproval } from "./approval.ts";
import { type AuditSink, type CallerContext, sinksOf } from "./audit.ts";
import { BUILT_IN_TOOLS, type BuiltInCalls, type CallsWith, type RequestFor, type ResultFor } from "./calls.ts";
import type { Checkpoints } from "./checkpoints.ts";
import { checkpointsOf } from "./checkpoints.ts";
import { grantsOf, loadPolicy, masksSecrets, type Policy } from "./policy.ts";
import { createRegistry, describeTool, type ToolDescription } from "./registry.ts";
import { type Outcome, toOutcome } from "./result.ts";
import { type ExecutorState, RequestRun } from "./run.ts";

export interface ExecutorOptions<Custom extends ToolDefinition = ToolDefinition> {
  root: string;
  /** A policy, or the path of a file that holds one. It is never picked up from the workspace. */
  policy?: Policy | string;
  /** Without one, "ask" means no. */
  approve?: Approver;
  /** Tools that run as under "allow" where the policy says "ask". */
  preapproved?: Preapproval;
  /** A file's path, a sink, or several of them. By default a file in the state folder. */
  audit?: string | AuditSink | readonly (string | AuditSink)[];
  /** Definitions from `defineTool`, beside the built-in ones. */
  tools?: readonly Custom[];
  context?: CallerContext;
  stateDir?: string;
  /** Told what a tool threw when that was no `ToolError`. The model is not: it may hold host paths. */
  onUnexpectedError?(error: unknown): void;
  /** Cancels the set-up. Each request has a signal of its own. */
  signal?: AbortSignal;
}

export interface ExecuteOptions {
  signal?: AbortSignal;
  /** Takes the place of the executor's approver for this request. */
  approve?: Approver;
}

/** The signature is given twice, because only then may a wrapper that returns a plain `Outcome` stand in for it. */
interface Execute<out Calls> {
  <Name extends keyof Calls, Keys extends string, Sent>(
    request: RequestFor<Calls, Name, Keys, Sent>,
    options?: ExecuteOptions,
  ): Promise<Outcome<ResultFor<Calls, Name>>>;
  <Name extends keyof Calls, Keys extends string, Sent>(
    request: RequestFor<Calls, Name, Keys, Sent>,
    options?: ExecuteOptions,
  ): Promise<Outcome<ResultFor<Calls, Name>>>;
}

export interface Executor<Calls = BuiltInCalls> {
  /** The tools that the policy permits. */
  describe(): ToolDescription[];
  /**
   * Takes `{ tool, input }`; the request or its input may also be JSON text. Never throws.
   * If the tool is named by a literal, the compiler checks the input and knows the result's type.
   */
  execute: Execute<Calls>;
  /** Cancels the requests under way, waits for their records, and closes the sinks. */
  close(): Promise<void>;
}

const isFunction = (value: unknown) => typeof value === "function";
const hostPath = z.string().min(1);
const auditTarget = z.union([hostPath, z.custom<AuditSink>((sink) => isFunction((sink as AuditSink | null)?.write))]);
const optionsSchema = z.strictObject({
  root: hostPath,
  policy: z.unknown().optional(),
  approve: z.custom<Approver>(isFunction, "expected a function").optional(),
  preapproved: z.strictObject({ tools: z.array(z.string()), by: z.string().min(1) }).optional(),
  audit: z.union([z.array(auditTarget).min(1), auditTarget], "expected a path, a sink, or a list of them").optional(),
  tools: z.array(z.custom<ToolDefinition>()).default([]),
  context: z.strictObject({ caller: z.string(), session: z.string(), model: z.string() }).partial().default({}),
  stateDir: hostPath.optional(),
  onUnexpectedError: z.custom<(error: unknown) => void>(isFunction, "expected a function").optional(),
  signal: signalSchema,
});

/**
 * The one gateway between a model and the machine. It denies by default, asks where told to, and records everything.
 *
 * @example
 * const executor = await createExecutor({ root: process.cwd() });
 * const outcome = await executor.execute({ tool: "read_file", input: { path: "README.md" } });
 * await executor.close();
 */
export async function createExecutor<Custom extends ToolDefinition = never>(
  options: ExecutorOptions<Custom>,
): Promise<Executor<CallsWith<Custom>> & Checkpoints> {
  const given = validate(optionsSchema, options, "options");
  const state = await failingAs("Setting up the executor", () => setUp(given));
  const running = new Map<AbortController, Promise<Outcome>>();
  let closing: Promise<void> | undefined;

  async function run(state: ExecutorState, request: unknown, options?: ExecuteOptions): Promise<Outcome> {
    if (closing)
      return toOutcome(randomUUID(), new ToolError("AUDIT_FAILED", "Nothing was run. The executor is closed"), []);
    const signal = options?.signal instanceof AbortSignal ? options.signal : undefined;
    const controller = new AbortController();
    using _listening = onAbort(signal, () => controller.abort());
    const outcome = new RequestRun(state, controller.signal, options?.approve ?? given.approve).execute(request);
    running.set(controller, outcome);
    return await outcome.finally(() => running.delete(controller));
  }

  async function close(): Promise<void> {
    for (const controller of running.keys()) controller.abort();
    await Promise.all(running.values());
    const closed = await Promise.allSettled(state.sinks.map(async (sink) => sink.close?.()));
    const failed = closed.find((result) => result.status === "rejected");
    if (failed) throw new ToolError("AUDIT_FAILED", "An audit sink failed to close", { cause: failed.reason });
  }

  return {
    describe: () =>
      [...state.registry.values()].flatMap((tool) => {
        const grant = state.grants.get(tool.name);
        return grant ? [describeTool(tool, grant)] : [];
      }),
    // Each result was checked against its tool's output schema, which the compiler cannot see.
    execute: ((request, options) => run(state, request, options)) as Execute<CallsWith<Custom>>,
    ...checkpointsOf(state, run),
    close: () => (closing ??= close()),
  };
}

async function setUp(given: z.output<typeof optionsSchema>): Promise<ExecutorState> {
  const workspace = Workspace.at(given.root, given.stateDir);
  const { root, stateDir } = workspace;
  throwIfAborted(given.signal);
  // This checks that the root is a folder. The tree is not scanned until the first request.
  new Walk(root).close();
  const registry = createRegistry([...BUILT_IN_TOOLS, ...given.tools]);
  for (const name of given.preapproved?.tools ?? []) {
    validate(z.enum([...registry.keys()]), name, `tool to approve, ${quote(name)}`);
  }
  const auditTargets = [given.audit ?? defaultAuditFile(stateDir)].flat();
  const hostFiles = [stateDir, given.policy, ...auditTargets].filter((target) => typeof target === "string");
  const policy = await loadPolicy(given.policy, registry);
  const grants = grantsOf(policy, registry, reservedPaths(root, hostFiles));
  return {
    workspace,
    registry,
    grants,
    policyHash: digest(policy).sha256,
    context: Object.freeze(given.context),
    sinks: sinksOf(auditTargets, stateDir),
    // Every grant protects the same files, so the rules of the first will do.
    secrets: masksSecrets(policy) ? new WorkspaceSecrets(workspace, [...grants.values()][0]?.rules) : undefined,
    session: new Session(given.context.session ?? randomUUID()),
    preapproved: given.preapproved,
    onUnexpectedError: given.onUnexpectedError,
  };
}
