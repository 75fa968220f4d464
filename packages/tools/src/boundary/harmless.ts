// The two things that have a protected name and hold no secret: a .pem of certificates, and a virtualenv named .env.

import type { Handle } from "./handles.ts";
import { readBytes } from "./open-file.ts";
import { nameOf } from "./path-syntax.ts";
import { Walk } from "./walk.ts";

const PEM_BYTES = 4 * 1024 * 1024;
const PUBLIC_BLOCK =
  /-----BEGIN ((?:TRUSTED )?CERTIFICATE(?: REQUEST)?|X509 CRL|(?:RSA )?PUBLIC KEY|DH PARAMETERS)-----[\w\s+/=]*-----END \1-----/g;
const KEY_MATERIAL = /-----|private[- ]key|^[\w+/=]{40,}\s*$/im;

/** The first of `roots` in which `path` exists decides. What does not exist yet could come to hold anything. */
export function isHarmless(roots: readonly string[], path: string): boolean {
  const name = nameOf(path);
  const isPem = /\.pem$/i.test(name);
  if (!isPem && !/^\.env|\.env$/i.test(name)) return false;
  try {
    const root = roots.find((each) => look(each, path, () => true));
    if (root === undefined) return false;
    if (isPem) return look(root, path, (file) => holdsOnlyCertificates(file, path));
    return look(root, `${path}/pyvenv.cfg`, ({ stats }) => stats.isFile());
  } catch {
    return false;
  }
}

/** Through the walk, so that the answer tells nothing of what lies outside the root. */
function look(root: string, path: string, test: (found: Handle) => boolean): boolean {
  const walk = new Walk(root);
  try {
    walk.follow(path, { followLastLink: true, onLink() {} });
    return walk.missing.length === 0 && test(walk.last);
  } finally {
    walk.close();
  }
}

function holdsOnlyCertificates(file: Handle, path: string): boolean {
  const text = readBytes(file, path, PEM_BYTES)?.toString("latin1") ?? "";
  const rest = text.replace(PUBLIC_BLOCK, "");
  return rest !== text && !KEY_MATERIAL.test(rest);
}
