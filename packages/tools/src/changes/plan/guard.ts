// The guard: what a policy adds to the workspace's rules. Every file of every change through the executor passes it.
// A plain function has no policy, and so no guard.
// A rule about where a change may go belongs in `check`; a rule about matching text, in `checkMatching`;
// a rule about the new content, in `checkPlan`.

import type { FileRules, PathKind, Rules } from "../../boundary/file-rules.ts";
import { quote, ToolError } from "../../core/errors.ts";
import { MaskedText, refuseMasks, type Span } from "../../secrets/masks.ts";
import type { MustAsk } from "../../tool.ts";
import { accessOf, type BuiltInContext, mustAskAbout, requireGrant } from "../../tool-parts.ts";
import { type Access, rulesForWritten } from "../../workspace/workspace.ts";
import { SeenFiles } from "../seen-files.ts";
import type { EditableText, TextFile } from "../text/text-file.ts";
import { type ChangeKind, type Entry, holdsNoFile, isChange, type Names } from "./entry.ts";

const QUESTIONS_NAMED = 5;

export interface GuardOptions {
  dryRun?: boolean;
  /** For a command's writes: the folder in which they wait. */
  written?: string;
  /** Undefined if the policy turns masking off. */
  findSecrets?: (text: string) => Span[];
}

/** Holds each file of a request to the entry of the tool whose work that is. */
export class Guard {
  /** The tools whose work the request does. */
  readonly needs: Set<string> = new Set();
  /** Why a person must be asked whatever the modes say. Add to it with `ask`. */
  readonly questions: Map<string, MustAsk> = new Map();
  /** Files whose content decides the outcome, and which the caller may not read freely. */
  readonly matchedUnread: Set<string> = new Set();
  readonly #context: BuiltInContext;
  readonly #options: GuardOptions;
  readonly #rules = new Map<string, Rules>();

  constructor(context: BuiltInContext, options: GuardOptions = {}) {
    this.#context = context;
    this.#options = options;
  }

  /** What the model last read or wrote. */
  get seen(): SeenFiles {
    return this.#context.session.get(SeenFiles);
  }

  /** The workspace under a grant's rules, or else under those of the tool that was called. */
  accessUnder(rules?: FileRules): Access {
    const access = accessOf(this.#context, rules);
    const { written } = this.#options;
    return written ? { ...access, rules: rulesForWritten(access, written) } : access;
  }

  /** Forces a question, whatever the modes and whatever was approved beforehand. */
  ask(question: MustAsk): void {
    this.questions.set(question.reason, question);
  }

  /** Throws unless this kind of change may be made to the file or folder. */
  check(kind: ChangeKind, { path, realPath }: Names, pathKind: PathKind): void {
    const rules = this.#rulesOf(`${kind}_file`);
    rules.check(path, pathKind);
    if (realPath !== path) rules.check(realPath, pathKind, path);
    this.needs.add(`${kind}_file`);
  }

  /** Throws if the policy denies this kind of change everywhere. */
  require(kind: ChangeKind, { path }: Names): void {
    const tool = `${kind}_file`;
    if (!this.#context.grantOf(tool)) {
      throw new ToolError("TOOL_DENIED", `The change to ${quote(path)} also needs "${tool}", which the policy denies`);
    }
    this.needs.add(tool);
  }

  askAboutProtected({ path }: Names): void {
    const hint = `A person must approve ${quote(path)}, as its name is protected. Use another name, or ask the user.`;
    if (this.questions.size < QUESTIONS_NAMED) this.ask({ reason: `${quote(path)} has a protected name`, hint });
    else this.ask({ reason: "so have more files", hint });
  }

  checkOverwrite(kind: "write" | "move", { path }: Names): void {
    if (requireGrant(this.#context, `${kind}_file`).settings.overwrite !== false) return;
    throw new ToolError("ALREADY_EXISTS", `${quote(path)} already exists, and the policy forbids replacing it`);
  }

  /** A match or a miss would let the model guess the file's content, so matching counts as reading. */
  checkMatching(file: Names): void {
    if (this.isHidden(file)) {
      throw new ToolError("PATH_NOT_ALLOWED", `${quote(file.path)} may not be read, so its text may not be matched`);
    }
    if (this.mayShow(file)) return;
    this.matchedUnread.add(file.path);
    const hint = 'Matching text also needs "read_file".';
    if (this.#context.grantOf("read_file")) this.needs.add("read_file");
    else this.ask({ reason: "it matches text that the model may not read", hint });
  }

  /** The text as the model was shown it, with secrets masked. Edits and hunks are matched against that. */
  asShown(file: TextFile, { path }: Names): EditableText {
    if (!this.#options.findSecrets) return file;
    const masked = new MaskedText(file.text, this.#options.findSecrets);
    return {
      text: masked.text,
      hasBom: file.hasBom,
      replace: (replacements, keepBom) => file.replace(masked.unmask(replacements, quote(path)), keepBom),
    };
  }

  /** Throws if text that the model typed holds a mask. */
  checkTyped(text: string, { path, before }: Entry): void {
    if (!this.#options.findSecrets) return;
    refuseMasks(text, () => before?.bytes?.toString() ?? "", `The new text of ${quote(path)}`);
  }

  checkPlan(files: readonly Entry[]): void {
    // A folder runs nothing; only the files in it can.
    const changed = files.filter((file) => isChange(file) && !holdsNoFile(file));
    const paths = changed.flatMap(({ path, realPath }) => (path === realPath ? path : [path, realPath]));
    const question = !this.#options.dryRun && mustAskAbout(this.accessUnder().rules, paths);
    if (question) this.ask(question);
  }

  /** Whether the rules of `read_file` exclude the file. */
  isHidden({ path, realPath }: Names): boolean {
    if (!this.#context.grantOf("read_file")) return false;
    return [path, realPath].some((name) => !this.#rulesOf("read_file").allows(name, "file"));
  }

  /** Whether its text may reach the model with no one asked. */
  mayShow(file: Names): boolean {
    return this.#context.grantOf("read_file")?.mode === "allow" && !this.isHidden(file);
  }

  #rulesOf(tool: string): Rules {
    const rules = this.#rules.get(tool) ?? this.accessUnder(requireGrant(this.#context, tool).rules).rules;
    this.#rules.set(tool, rules);
    return rules;
  }
}
