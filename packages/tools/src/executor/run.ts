// One request from start to end: intake, audit, prepare, approve, run, audit, result.

import { randomUUID } from "node:crypto";
import { abortedError, escapeBlock, escapeLine, quote, ToolError, throwIfAborted } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { Masker } from "../secrets/masker.ts";
import { refuseMasksInRequest } from "../secrets/masks.ts";
import type { WorkspaceSecrets } from "../secrets/workspace-secrets.ts";
import type { Grant, ToolImage } from "../tool.ts";
import { type BuiltInContext, type ChangeFacts, type Question, requireGrant, type Session } from "../tool-parts.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Approver, askApprover, type Preapproval } from "./approval.ts";
import { type AuditRecord, type AuditSink, type CallerContext, writeRecord } from "./audit.ts";
import { type Admitted, takeIn } from "./intake.ts";
import type { Registry } from "./registry.ts";
import { type Answer, type Outcome, toMaskedOutcome } from "./result.ts";

/** What all the requests of one executor share. */
export interface ExecutorState {
  workspace: Workspace;
  registry: Registry;
  grants: ReadonlyMap<string, Grant>;
  policyHash: string;
  context: CallerContext;
  sinks: readonly AuditSink[];
  session: Session;
  /** Undefined if the policy turns masking off. */
  secrets?: WorkspaceSecrets;
  preapproved?: Preapproval;
  onUnexpectedError?(error: unknown): void;
}

export class RequestRun {
  readonly #id = randomUUID();
  readonly #facts: ChangeFacts = {};
  readonly #warnings: string[] = [];
  readonly #images: ToolImage[] = [];
  readonly #state: ExecutorState;
  readonly #signal: AbortSignal;
  readonly #approve: Approver | undefined;
  #masker: Masker | undefined;
  #approver: string | undefined;

  constructor(state: ExecutorState, signal: AbortSignal, approve: Approver | undefined) {
    this.#state = state;
    this.#signal = signal;
    this.#approve = approve;
  }

  async execute(request: unknown): Promise<Outcome> {
    const { workspace, registry, grants, sinks, context, policyHash } = this.#state;
    const started = performance.now();
    const { logged, verdict } = takeIn(request, registry, grants, workspace.root);
    const header = <Phase>(phase: Phase) =>
      ({ v: 1, time: new Date().toISOString(), id: this.#id, phase, tool: logged.tool }) as const;
    const ending = () => ({
      durationMs: Math.round(performance.now() - started),
      approver: this.#approver,
      ...this.#facts,
    });

    // Masking needs the folder cache, so refresh it first. If that fails, its next use fails too, and that is recorded.
    await workspace.folders.refresh(this.#signal).catch(() => {});
    const hasSideEffects = !(verdict instanceof ToolError) && verdict.tool.effect !== "read";
    this.#masker = this.#state.secrets && new Masker(this.#state.secrets, hasSideEffects && verdict.input);
    // What a tool logs as it is, such as a URL's path, can hold a token too.
    const input = (await this.#masker?.maskForLog(logged.input).catch(() => digest(logged.input))) ?? logged.input;
    const requested = { ...header("requested" as const), input, context, policy: policyHash };
    const opening = await writeRecord(sinks, requested, hasSideEffects);

    let answer: Answer | ToolError;
    let record: AuditRecord;
    try {
      if (opening.failure) throw new ToolError("AUDIT_FAILED", `Nothing was run. ${opening.failure.reason}`);
      if (verdict instanceof ToolError) throw verdict;
      const { result, text, audited } = await this.#present(verdict, await this.#run(verdict));
      answer = { result, text, images: this.#images };
      record = { ...header("completed" as const), ...ending(), ...audited };
    } catch (thrown) {
      answer = this.#toToolError(thrown);
      record = { ...header("failed" as const), ...ending(), error: { code: answer.code } };
    }

    const closing = await writeRecord(opening.accepted, record, false);
    if (closing.failure) this.#warnings.push(`The outcome was not recorded. ${closing.failure.reason}.`);
    return toMaskedOutcome(this.#id, answer, this.#warnings, this.#masker);
  }

  async #run(admitted: Admitted): Promise<unknown> {
    const { workspace, grants, session } = this.#state;
    const context: BuiltInContext = {
      ...admitted.grant,
      root: workspace.root,
      stateDir: workspace.stateDir,
      workspace,
      session,
      masker: this.#masker,
      signal: this.#signal,
      audit: (facts) => Object.assign(this.#facts, facts),
      authorize: (question) => this.#authorize(admitted, question),
      grantOf: (name) => grants.get(name),
      warn: (warning) => this.#warnings.push(warning),
      attach: (image) => this.#images.push(image),
    };
    throwIfAborted(this.#signal);
    const { effect } = admitted.tool;
    if (this.#masker) refuseMasksInRequest(effect, admitted.input);
    const prepared = await admitted.tool.prepare(admitted.input, context);
    const wasAsked = await this.#authorize(admitted, prepared);
    if (effect === "run") await (await import("../changes/prepare.ts")).recoverFirst(context);
    // A program can read any file that is not hidden from it. So check every folder first, whatever the watch says.
    if (effect === "run") workspace.folders.expire();
    if (effect === "run" || wasAsked) await workspace.folders.refresh(this.#signal);
    if (effect === "change" || effect === "run") this.#state.secrets?.rememberWritten(admitted.input);
    return prepared.run({ wasAsked });
  }

  /** The strictest mode of all the tools whose work is done decides. Tells whether a person was asked. */
  async #authorize(admitted: Admitted, question: Question): Promise<boolean> {
    const { grants, preapproved } = this.#state;
    const grantOf = (name: string) => grants.get(name);
    const asking = (question.needs ?? []).filter((name) => requireGrant({ grantOf }, name).mode !== "allow");
    const ownMode = question.mode ?? admitted.grant.mode;
    if (ownMode === "deny") throw new ToolError("TOOL_DENIED", "The policy denies this request");
    if (ownMode !== "allow") asking.unshift(admitted.tool.name);
    const askedBy = [...new Set(asking)].filter((name) => !preapproved?.tools.includes(name));
    if (question.mustAsk && askedBy.length === 0) askedBy.push(admitted.tool.name);
    const wasAsked = askedBy.length > 0;
    if (wasAsked) await this.#obtainApproval(admitted, question, askedBy);
    else if (asking.length > 0) this.#approver ??= preapproved?.by;
    throwIfAborted(this.#signal);
    return wasAsked;
  }

  async #obtainApproval({ tool, sent }: Admitted, question: Question, askedBy: string[]): Promise<void> {
    const { preview, mustAsk } = question;
    const shown = typeof preview === "string" ? { summary: preview } : preview;
    const summary = escapeLine(mustAsk ? `${shown.summary} (${mustAsk.reason})` : shown.summary);
    const { approved, by, hint } = await askApprover(this.#approve, {
      id: this.#id,
      tool: tool.name,
      effect: tool.effect,
      askedBy,
      ...(mustAsk && { mustAsk: true }),
      summary,
      preview: shown.detail ? `${summary}\n${escapeBlock(shown.detail)}` : summary,
      input: structuredClone(sent),
      context: this.#state.context,
      signal: this.#signal,
    });
    this.#approver = by;
    if (approved) return;
    // With nobody to ask, the usual hint is to allow the tool. That would not help here, since `mustAsk` always asks.
    const advice = mustAsk?.hint && by === undefined ? mustAsk.hint : hint;
    throw new ToolError("APPROVAL_DENIED", `The request to ${quote(tool.name)} was not approved`, { hint: advice });
  }

  async #present({ tool, input }: Admitted, returned: unknown) {
    const checked = tool.output.safeParse(returned);
    if (!checked.success) {
      const reason = `${quote(tool.name)} ran, but its result does not fit its output schema`;
      throw new ToolError("TOOL_FAILED", reason, { cause: checked.error });
    }
    const result = this.#masker ? await this.#masker.maskAll(checked.data) : checked.data;
    const json = JSON.stringify(result) ?? "";
    const audited = { result: digest(json), files: tool.files?.(result) };
    return { result, text: tool.toText?.(result, input) ?? (typeof result === "string" ? result : json), audited };
  }

  #toToolError(thrown: unknown): ToolError {
    if (!(thrown instanceof ToolError) && this.#signal.aborted) return abortedError();
    const unexpected = () => new ToolError("TOOL_FAILED", "The tool met an unexpected error", { cause: thrown });
    const error = thrown instanceof ToolError ? thrown : unexpected();
    try {
      if (error.code === "TOOL_FAILED") this.#state.onUnexpectedError?.(error.cause ?? error);
    } catch {
      // A broken listener must not cost the request its outcome.
    }
    return error;
  }
}
