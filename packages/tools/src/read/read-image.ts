// Reads a PNG, JPEG, GIF or WebP file, for a model that can see.

import { readBytes } from "../boundary/open-file.ts";
import { quote, ToolError } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";
import { LIMITS } from "../core/limits.ts";
import type { Access } from "../workspace/workspace.ts";
import { withExisting } from "../workspace-path.ts";
import type { ReadPage } from "./results.ts";

const TYPES = ["png", "jpeg", "gif", "webp"];
const IMAGE_NAME = /\.(?:png|jpe?g|gif|webp)$/i;

/** Undefined if the file is no such image. Its bytes decide, not its name: a provider refuses a wrong media type. */
export async function readImage(
  access: Access,
  input: string,
  maxBytes: number,
): Promise<{ page: ReadPage; mediaType: string; data: string } | undefined> {
  const { imageDimensionsFromData } = await import("image-dimensions");
  return withExisting(access, input, "file", ({ path, walk }) => {
    const tooLarge = (limit: string) =>
      new ToolError("FILE_TOO_LARGE", `The image ${quote(path)} is larger than ${limit}`, {
        hint: "Read a copy that has been scaled down.",
      });
    const bytes = readBytes(walk.last, path, maxBytes);
    if (!bytes && IMAGE_NAME.test(path)) throw tooLarge(`${maxBytes} bytes`);
    // Images are not masked, so text that starts with "GIF89a" must not pass for one. Every real image has a NUL byte.
    const found = bytes?.includes(0) && imageDimensionsFromData(new Uint8Array(bytes));
    if (!bytes || !found || !TYPES.includes(found.type)) return undefined;
    const { width, height } = found;
    if (Math.max(width, height) > LIMITS.imagePixels) throw tooLarge(`${LIMITS.imagePixels} pixels on a side`);
    const mediaType = `image/${found.type}`;
    const facts = { bytes: bytes.length, encoding: "binary", sha256: sha256(bytes), truncated: false };
    const page = { path, content: "", ...facts, image: { mediaType, width, height } };
    return { page, mediaType, data: bytes.toString("base64") };
  });
}
