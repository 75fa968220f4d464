// Every default limit on size, count and time, in one place.

const MEBIBYTE = 1024 * 1024;

const DEFAULTS = {
  /** A whole read, a command's output, an HTTP body. */
  maxBytes: MEBIBYTE,
  /** The most that `maxBytes` can be raised to: the text must fit one string. */
  maxBytesCeiling: 256 * MEBIBYTE,
  /** The text of one tool result, as UTF-8. Some clients cut the middle out of 40,000 bytes. */
  resultLines: 2_000,
  resultBytes: 36_000,
  /** An image for a model: its file, and its longer side. Providers refuse a whole request for a larger one. */
  imageBytes: 3 * MEBIBYTE,
  imagePixels: 8_000,
  maxDepth: 20,
  maxEntries: 2_000,
  maxMatches: 100,
  commandTimeoutMs: 5_000,
  /** The arguments of one request to run a command, and the size of each. */
  commandArguments: 100,
  argumentBytes: 4_096,
  shellTimeoutMs: 120_000,
  /** Of a shell's output, the start and the end are kept, up to this much together. */
  shellOutputBytes: 8 * MEBIBYTE,
  /** All the output that one executor keeps for `read_output`. */
  savedOutputBytes: 32 * MEBIBYTE,
  /** Paths that a sandbox hides where it has no overlay: each is then a mount. */
  sandboxHiddenPaths: 500,
  httpTimeoutMs: 5_000,
  searchTimeoutMs: 30_000,
  pathBytes: 4_096,
  /** Links followed in one path. */
  links: 40,
  requestBytes: 16 * MEBIBYTE,
  changedFileBytes: 16 * MEBIBYTE,
  /** One change: its files, their old bytes together, its edits, and the places that one edit replaces. */
  changedFiles: 1_000,
  changeBytes: 128 * MEBIBYTE,
  edits: 1_000,
  replacements: 1_000_000,
  /** Entries in a folder that is moved or deleted. */
  folderEntries: 50_000,
  /** How long a change waits for a change by another process. */
  lockTimeoutMs: 60_000,
  /** The versions in one undo journal that the tools wrote themselves, among its newest changes. Originals do not count. */
  journalBytes: 256 * MEBIBYTE,
  journalChanges: 500,
  /** How long the journal keeps each change and its originals. */
  journalDays: 30,
};

export type Limits = typeof DEFAULTS;

/** Every default limit. */
export const LIMITS: Readonly<Limits> = Object.freeze(DEFAULTS);
