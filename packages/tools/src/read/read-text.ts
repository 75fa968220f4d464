// Reads a text file, whole or as a window of lines.

import { OpenFile, readBytes } from "../boundary/open-file.ts";
import type { TextLimits } from "../core/cut.ts";
import { decodeText } from "../core/decode.ts";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { sha256 } from "../core/hash.ts";
import type { Masker } from "../secrets/masker.ts";
import { type Workspace, withExisting } from "../workspace-path.ts";
import { takeWindow, windowOf } from "./line-window.ts";
import type { ReadPage } from "./results.ts";
import { countLines } from "./show-page.ts";

export interface ReadRequest {
  maxBytes: number;
  startLine?: number;
  startColumn?: number;
  lineCount?: number;
  encoding?: string;
  /** Secrets are masked before the window is cut, since it may start inside one. */
  masker?: Masker;
}

/** Reads a whole file, or a window of one. `room` cuts either further, to what a model may be handed. */
export function readText(
  workspace: Workspace,
  input: string,
  request: ReadRequest,
  room?: TextLimits,
): Promise<ReadPage> {
  const { maxBytes, startLine, startColumn, lineCount, masker } = request;
  const isWindow = (startLine ?? startColumn ?? lineCount) !== undefined;
  const start = { line: startLine ?? 1, column: startColumn ?? 1 };
  const limits = {
    lines: Math.min(lineCount ?? Infinity, room?.lines ?? Infinity),
    bytes: Math.min(isWindow ? maxBytes : Infinity, room?.bytes ?? Infinity),
  };

  return withExisting(workspace, input, "file", ({ path, walk }): ReadPage | Promise<ReadPage> => {
    const bytes = readBytes(walk.last, path, maxBytes);
    if (bytes) {
      const { text, encoding } = decodeText(bytes, quote(path), request.encoding);
      const pageOf = (shown: string) => {
        const window = isWindow || room ? windowOf(shown, start, limits) : { content: shown, truncated: false };
        const total = room && { totalLines: countLines(text) };
        return { path, ...window, bytes: bytes.length, encoding, sha256: sha256(bytes), ...total };
      };
      return masker ? masker.maskFile(text).then(pageOf) : pageOf(text);
    }
    if (!isWindow) throw tooLarge(path, maxBytes);
    const file = new OpenFile(walk.last, path);
    const stream = async () => {
      const encoding = file.encoding(request.encoding);
      const chunks = file.text(encoding, workspace.signal);
      const window = await takeWindow(masker?.maskChunks(chunks, start.line) ?? chunks, start, limits);
      return { path, ...window, bytes: file.identity.size, encoding };
    };
    return stream().finally(() => file.close());
  });
}

function tooLarge(path: string, maxBytes: number): ToolError {
  return new ToolError("FILE_TOO_LARGE", `${quote(path)} is larger than ${maxBytes} bytes`, {
    hint: 'Read it in windows of lines, with "startLine" and "lineCount".',
    details: { maxBytes },
  });
}
