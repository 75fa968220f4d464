// Versions of Node on which a change cannot be made safely.

/**
 * On Windows, `rmSync` does nothing, or crashes, when the path is not ASCII. Locks and half-made changes would then stay
 * behind. The fault came with Node 23, and was fixed in 24.13.1 and 25.4.0: https://github.com/nodejs/node/pull/61108
 */
export function cannotDelete(version: string = process.versions.node, platform: string = process.platform): boolean {
  if (platform !== "win32") return false;
  const [major, minor = 0, patch = 0] = version.split(".").map(Number);
  if (major === 24) return minor < 13 || (minor === 13 && patch < 1);
  return major === 23 || (major === 25 && minor < 4);
}
