// Every default limit on size, count and time, in one place.

const MEBIBYTE = 1024 * 1024;

export interface Limits {
  /** A whole read, a command's output, an HTTP body. */
  maxBytes: number;
  /** The most that `maxBytes` can be raised to: the text must fit one string. */
  maxBytesCeiling: number;
  /** The text of one tool result, as UTF-8. Some clients cut the middle out of 40,000 bytes. */
  resultLines: number;
  resultBytes: number;
  /** An image for a model: its file, and its longer side. Providers refuse a whole request for a larger one. */
  imageBytes: number;
  imagePixels: number;
  maxDepth: number;
  maxEntries: number;
  maxMatches: number;
  commandTimeoutMs: number;
  /** The arguments of one request to run a command, and the size of each. */
  commandArguments: number;
  argumentBytes: number;
  shellTimeoutMs: number;
  /** Of a shell's output, the start and the end are kept, up to this much together. */
  shellOutputBytes: number;
  /** All the output that one executor keeps for `read_output`. */
  savedOutputBytes: number;
  /** Paths that a sandbox hides where it has no overlay: each is then a mount. */
  sandboxHiddenPaths: number;
  httpTimeoutMs: number;
  searchTimeoutMs: number;
  pathBytes: number;
  /** Followed in one path. */
  links: number;
  requestBytes: number;
  changedFileBytes: number;
  /** One change: its files, their old bytes together, its edits, and the places that one edit replaces. */
  changedFiles: number;
  changeBytes: number;
  edits: number;
  replacements: number;
  /** In a folder that is moved or deleted. */
  folderEntries: number;
  /** How long a change waits for another process's. */
  lockTimeoutMs: number;
  /** The versions in one undo journal that the tools wrote themselves, among its newest changes. Originals do not count. */
  journalBytes: number;
  journalChanges: number;
  /** How long the journal keeps each change and its originals. */
  journalDays: number;
}

/** Every default limit. */
export const LIMITS: Readonly<Limits> = Object.freeze({
  maxBytes: MEBIBYTE,
  maxBytesCeiling: 256 * MEBIBYTE,
  resultLines: 2_000,
  resultBytes: 36_000,
  imageBytes: 3 * MEBIBYTE,
  imagePixels: 8_000,
  maxDepth: 20,
  maxEntries: 2_000,
  maxMatches: 100,
  commandTimeoutMs: 5_000,
  commandArguments: 100,
  argumentBytes: 4_096,
  shellTimeoutMs: 120_000,
  shellOutputBytes: 8 * MEBIBYTE,
  savedOutputBytes: 32 * MEBIBYTE,
  sandboxHiddenPaths: 500,
  httpTimeoutMs: 5_000,
  searchTimeoutMs: 30_000,
  pathBytes: 4_096,
  links: 40,
  requestBytes: 16 * MEBIBYTE,
  changedFileBytes: 16 * MEBIBYTE,
  changedFiles: 1_000,
  changeBytes: 128 * MEBIBYTE,
  edits: 1_000,
  replacements: 1_000_000,
  folderEntries: 50_000,
  lockTimeoutMs: 60_000,
  journalBytes: 256 * MEBIBYTE,
  journalChanges: 500,
  journalDays: 30,
});
