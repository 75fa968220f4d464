// The one error type, its codes with their Chinese labels, and the escaping that makes untrusted text safe in a message.

const LABELS = {
  ABSOLUTE_PATH: "只允许工作区相对路径",
  PARENT_SEGMENT: "路径不得包含上跳段",
  OUTSIDE_WORKSPACE: "解析后路径超出工作区",
  PROTECTED_PATH: "路径受保护",
  PATH_NOT_ALLOWED: "路径不在允许范围",
  EXTENSION_NOT_ALLOWED: "文件扩展名不在白名单",
  NOT_FOUND: "目标不存在",
  NOT_A_FILE: "目标不是普通文件",
  NOT_A_DIRECTORY: "目标不是目录",
  LINK_LOOP: "链接循环",
  FILE_TOO_LARGE: "文件过大",
  BINARY_FILE: "不支持二进制内容",
  BAD_ENCODING: "文本编码不符",
  ALREADY_EXISTS: "目标已存在",
  TARGET_IS_LINK: "目标是链接",
  STALE_CONTENT: "内容已被改动",
  FILE_IN_USE: "文件正被其他程序写入",
  NO_MATCH: "未找到匹配文本",
  AMBIGUOUS_MATCH: "匹配文本不唯一",
  BAD_PATCH: "补丁无效",
  COMMAND_NOT_ALLOWED: "命令或参数不在白名单",
  OUTPUT_TOO_LARGE: "命令输出超过限制",
  COMMAND_TIMEOUT: "命令执行超时",
  SANDBOX_UNAVAILABLE: "沙箱不可用",
  URL_NOT_ALLOWED: "只允许无凭据 HTTPS URL",
  HOST_NOT_ALLOWED: "目标主机或端口不在白名单",
  ADDRESS_NOT_ALLOWED: "目标地址不是公网地址",
  REDIRECT_REFUSED: "不允许自动重定向",
  RESPONSE_TOO_LARGE: "网络响应超过限制",
  INVALID_INPUT: "输入无效",
  INVALID_POLICY: "策略无效",
  UNKNOWN_TOOL: "未知工具",
  TOOL_DENIED: "策略禁止该工具",
  APPROVAL_DENIED: "人工确认未通过",
  AUDIT_FAILED: "审计记录失败",
  PERMISSION_DENIED: "没有权限",
  TOOL_FAILED: "工具执行失败",
  TIMEOUT: "操作超时",
  ABORTED: "操作已取消",
  IO_ERROR: "读写失败",
} as const;

/** The codes that this package raises. Releases may add to them. */
export type ErrorCode = keyof typeof LABELS;

/** The short Chinese label that ends each code's messages. */
export const ERROR_LABELS: Readonly<Record<ErrorCode, string>> = LABELS;

export interface ToolErrorOptions {
  /** What to send instead. */
  hint?: string;
  details?: Record<string, unknown>;
  /** For the host's own logs; never shown to a model. */
  cause?: unknown;
}

/** The only error that this package's functions reject with. A custom tool may use a code of its own. */
export class ToolError extends Error {
  override readonly name = "ToolError";
  readonly code: ErrorCode | (string & {});
  /** The message without its label. */
  readonly reason: string;
  readonly hint?: string;
  readonly details?: Record<string, unknown>;

  constructor(code: ErrorCode | (string & {}), reason: string, options: ToolErrorOptions = {}) {
    const message = Object.hasOwn(LABELS, code) ? `${reason} (${LABELS[code as ErrorCode]})` : reason;
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.reason = reason;
    this.hint = options.hint;
    this.details = options.details;
  }
}

const SYSTEM_ERRORS: Record<string, [ErrorCode, string]> = {
  ENOENT: ["NOT_FOUND", "does not exist"],
  ENOTDIR: ["NOT_A_DIRECTORY", "is not a folder"],
  EISDIR: ["NOT_A_FILE", "is a folder"],
  EEXIST: ["ALREADY_EXISTS", "already exists"],
  ELOOP: ["LINK_LOOP", "leads through too many links"],
  EACCES: ["PERMISSION_DENIED", "cannot be accessed: permission denied"],
  EPERM: ["PERMISSION_DENIED", "cannot be accessed: permission denied"],
  EROFS: ["PERMISSION_DENIED", "is on a read-only file system"],
  ENAMETOOLONG: ["INVALID_INPUT", "has a name too long for the file system"],
  EMFILE: ["IO_ERROR", "cannot be opened: the process has too many open files"],
  ENOSPC: ["IO_ERROR", "cannot be written: the disk is full"],
  EDQUOT: ["IO_ERROR", "cannot be written: the disk quota is used up"],
  EFBIG: ["IO_ERROR", "cannot be written: it would pass the system's limit on file size"],
};

/** The operating system's code for an error, such as "ENOENT". */
export function systemCode(error: unknown): string | undefined {
  // In a VM context, such as a Jest test, Node's errors are no instances of that context's Error.
  const { errno, code } = Object(error);
  return errno === undefined || code === undefined ? undefined : String(code);
}

/** Restates any error about `subject`. Node's own message is dropped, because it holds host paths. */
export function toToolError(error: unknown, subject: string): ToolError {
  if (error instanceof ToolError) return error;
  const system = systemCode(error);
  if (!system) return new ToolError("TOOL_FAILED", `${subject} met an unexpected error`, { cause: error });
  const [code, problem] = SYSTEM_ERRORS[system] ?? ["IO_ERROR", `met the system error ${system}`];
  return new ToolError(code, `${subject} ${problem}`, { cause: error });
}

/** Runs `work`, and restates whatever it throws or rejects with as an error about `subject`. */
export async function failingAs<T>(subject: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw toToolError(error, subject);
  }
}

/** Whether the system ran out of descriptors, processes or memory. That says nothing about the file at hand. */
export function isShortage(error: unknown): boolean {
  if (error instanceof ToolError) return isShortage(error.cause);
  return ["EMFILE", "ENFILE", "EAGAIN", "ENOMEM"].includes(systemCode(error) ?? "");
}

/** The code under which to report a file that had to be left out. A shortage or a cancellation is thrown instead. */
export function codeOf(error: unknown): string {
  const { code } = toToolError(error, "The file");
  if (isShortage(error) || code === "ABORTED") throw error;
  return code;
}

/**
 * The result of `work`, or undefined if it fails with one of the `expected` codes: the system's ("ENOENT") or ours.
 * With no list, any failure is expected except a shortage, which must never pass for "there is no such file".
 */
export function unlessFailing<T>(work: () => T, expected?: readonly string[]): T | undefined {
  try {
    return work();
  } catch (error) {
    const code = error instanceof ToolError ? error.code : systemCode(error);
    if (expected ? expected.includes(code ?? "") : !isShortage(error)) return undefined;
    throw expected ? error : toToolError(error, "The workspace");
  }
}

export function abortedError(): ToolError {
  return new ToolError("ABORTED", "The request was cancelled");
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortedError();
}

const QUOTED_CHARACTERS = 200;

// Controls, bidi and zero-width marks, line and paragraph separators, and lone surrogates.
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;
const SHORT_FORMS: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function escapeCharacter(character: string): string {
  const unit = (half: string) => `\\u${half.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return SHORT_FORMS[character] ?? character.split("").map(unit).join("");
}

/** Makes untrusted text safe as one line of a terminal: whatever could move the cursor or hide text becomes a \u escape. */
export function escapeLine(text: string): string {
  return text.replace(INVISIBLE, escapeCharacter);
}

/** Like `escapeLine`, but keeps line feeds and tabs. */
export function escapeBlock(text: string): string {
  return text.replace(INVISIBLE, (found) => (found === "\n" || found === "\t" ? found : escapeCharacter(found)));
}

/** Untrusted text for a message: quoted, escaped, and shortened in the middle if long. */
export function quote(text: string): string {
  const half = QUOTED_CHARACTERS / 2;
  const short = text.length > QUOTED_CHARACTERS ? `${text.slice(0, half)}…${text.slice(-half)}` : text;
  return escapeLine(JSON.stringify(short));
}
