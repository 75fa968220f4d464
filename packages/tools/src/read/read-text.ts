// Reads a text file, whole or as a window of lines.

import type { Handle } from "../boundary/handles.ts";
import { OpenFile, readBytes } from "../boundary/open-file.ts";
import type { Walk } from "../boundary/walk.ts";
import { countLines, type TextLimits } from "../core/cut.ts";
import { decodeText } from "../core/decode.ts";
import { quote, ToolError } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";
import type { Masker } from "../secrets/masker.ts";
import type { Access } from "../workspace/workspace.ts";
import { withExisting } from "../workspace-path.ts";
import { takeWindow, windowOf } from "./line-window.ts";
import type { ReadPage } from "./results.ts";

export interface ReadRequest {
  maxBytes: number;
  startLine?: number;
  startColumn?: number;
  lineCount?: number;
  encoding?: string;
}

/** What a read for a model adds. */
export interface ForModel {
  /** Cuts the text further, to what a model may be handed. */
  room?: TextLimits;
  /** Secrets are masked before the window is cut, since it may start inside one. */
  masker?: Masker;
  /** Told which file was reached, before any of it is read. */
  onFound?(walk: Walk): void;
}

type WholeFile = { path: string; whole: Buffer };

/** Opens the path through the boundary, reads the open file, decodes it, masks its secrets, and cuts out the window. */
export async function readText(
  access: Access,
  input: string,
  request: ReadRequest,
  { room, masker, onFound }: ForModel = {},
): Promise<ReadPage> {
  const { maxBytes, startLine, startColumn, lineCount } = request;
  const isWindow = (startLine ?? startColumn ?? lineCount) !== undefined;
  const start = { line: startLine ?? 1, column: startColumn ?? 1 };
  const limits = {
    lines: Math.min(lineCount ?? Infinity, room?.lines ?? Infinity),
    bytes: Math.min(isWindow ? maxBytes : Infinity, room?.bytes ?? Infinity),
  };

  /** For a file over `maxBytes`, which is never held in memory whole. */
  async function streamWindow(handle: Handle, path: string): Promise<ReadPage> {
    if (!isWindow) throw tooLarge(path, maxBytes);
    using file = new OpenFile(handle, path);
    const encoding = file.encoding(request.encoding);
    const chunks = file.text(encoding, access.signal);
    const window = await takeWindow(masker?.maskChunks(chunks, start.line) ?? chunks, start, limits);
    return { path, ...window, bytes: file.identity.size, encoding };
  }

  // A whole file is read and closed before the first await, so many reads at once hold no descriptors.
  const found = await withExisting<ReadPage | WholeFile>(access, input, "file", ({ path, walk }) => {
    onFound?.(walk);
    const whole = readBytes(walk.last, path, maxBytes);
    return whole ? { path, whole } : streamWindow(walk.last, path);
  });
  if (!("whole" in found)) return found;

  const { path, whole } = found;
  const { text, encoding } = decodeText(whole, quote(path), request.encoding);
  const shown = masker ? await masker.maskFile(text) : text;
  const window = isWindow || room ? windowOf(shown, start, limits) : { content: shown, truncated: false };
  const total = room && { totalLines: countLines(text) };
  return { path, ...window, bytes: whole.length, encoding, sha256: sha256(whole), ...total };
}

function tooLarge(path: string, maxBytes: number): ToolError {
  return new ToolError("FILE_TOO_LARGE", `${quote(path)} is larger than ${maxBytes} bytes`, {
    hint: 'Read it in windows of lines, with "startLine" and "lineCount".',
    details: { maxBytes },
  });
}
