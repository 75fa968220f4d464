// Settings files have protected names because they may hold a secret, but programs misbehave without them.
// This file decides which of them a command sees after all.

import * as fs from "node:fs";
import { join } from "node:path";
import type { PathTest } from "../boundary/globs.ts";
import { unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { nameOf, pathInside } from "../core/paths.ts";
import { holdsSecret, withoutSecrets } from "../secrets/masker.ts";
import { closing, realPathOf } from "../system/files.ts";
import type { StandIn } from "./overlay.ts";

// Keys, password lists and shell histories do not count as settings. They are secret even if the masker finds nothing.
const SETTINGS_NAME = /^\.(?:env|dev\.vars|flaskenv|renviron|npmrc)|\.(?:env|json|ya?ml|toml|tfvars|properties)\b/i;
const KEY_NAME = /\.(?:pem|key|p8|p12|pfx|jks|tfstate)\b/i;

const URL_USER = /(?<=[a-z]:\/\/)[^\s/"'<>]+@/gi;
const CREDENTIAL_LINE = /^[^=\n]*(?:\b_auth\w*|\b_password|TOKEN|SECRET|PASSWORD|_KEY)["']?[ \t]*=.*\n?/gm;
// The value of a lower-case setting such as `password = word`, of XML's <password>, and of a line in netrc's format.
const PASSWORD_VALUE = new RegExp(
  [
    `((?:password|passphrase|secret|token|api_?key)["']?[ \\t]*[=:][ \\t]*["']?)(?!true|false|yes|no\\b)[^\\s"'$%<{[|>][^\\s"']{0,500}(?=["']?,?[ \\t]*$)`,
    "(<(?:password|passphrase)>)[^<]+",
    "(\\blogin \\S+\\s+password )\\S+",
  ].join("|"),
  "gim",
);
const LOGIN = /(?:^|:)[\s"']*(?:_\w+|username|email|otp|key|keyfile|certfile|token(?:-?helper)?)(?:\[\])?[\s"']*=/i;
// A command cannot reach the user's proxy, and this setting would override the sandbox's own.
const PROXY = /^\s*(?:https?[-_.]|no-?)?proxy\s*[=:]/i;
const COMMENT_LINE = /^[ \t\uFEFF]*[#;].*\r?\n?/gm;

export function withoutUrlUsers(text: string): string {
  return text.replace(URL_USER, "");
}

/** Takes the credentials out of a file of the system's settings, and leaves it valid. */
export async function withoutCredentials(text: string): Promise<string> {
  const cleaned = withoutUrlUsers(text).replace(CREDENTIAL_LINE, "").replace(PASSWORD_VALUE, "$1$2$3");
  // The base64 of a certificate can look like a token by chance.
  return text.includes("-----BEGIN ") ? cleaned : withoutSecrets(cleaned);
}

/** A file like .npmrc without its credentials, and without its comments, since one may be an old token. */
export async function settingsOnly(text: string, env: NodeJS.ProcessEnv): Promise<string> {
  const kept: string[] = [];
  for (const line of withoutUrlUsers(text.replace(COMMENT_LINE, "")).split(/(?<=\n)/)) {
    if (await isSafeSetting(line, env)) kept.push(line);
  }
  return kept.join("");
}

async function isSafeSetting(line: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  // pnpm ignores all of an .npmrc that names a variable which is not set. The sandbox itself sets these three.
  const variables = line.match(/(?<=\$\{)(?!(?:HOME|TMPDIR|PWD)\})\w+(?=\})/g) ?? [];
  if (PROXY.test(line) || variables.some((name) => !env[name])) return false;
  // A login may stay if its value is only a variable, since the policy gave the command that variable.
  if (/^[^=]+=\s*"?\$\{\w+\}"?\s*$/.test(line)) return true;
  if (LOGIN.test(line) || (await withoutCredentials(line)) !== line) return false;
  // Alone, a line such as "[global]" would be taken for a file that is nothing but a password.
  return !(await holdsSecret(line.includes("=") ? line : `line=${line}`));
}

/** Keeps only the mirrors of Maven's settings.xml. Offline, Maven uses a download only if it knows the mirror that it came from. */
export async function mirrorsOnly(xml: string): Promise<string> {
  const mirrors = /<mirrors>.*<\/mirrors>/s.exec(xml.replace(/<!--.*?-->/gs, ""))?.[0] ?? "";
  return `<settings>${await withoutCredentials(mirrors)}</settings>\n`;
}

export function isSettingsFile(path: string): boolean {
  return SETTINGS_NAME.test(nameOf(path)) && !KEY_NAME.test(nameOf(path));
}

/** Whether the bytes of a settings file are text in which the masker finds nothing. */
export async function isFreeOfSecrets(bytes: Buffer): Promise<boolean> {
  return !bytes.includes(0) && !(await holdsSecret(bytes.toString()));
}

export type SmallFile = Required<StandIn> & { bytes: Buffer };

/** A command gets a copy of the bytes that were checked, so a secret that is saved while it runs never shows. */
export function readSmallFile(path: string): SmallFile | undefined {
  return unlessFailing(() => {
    using file = closing(fs.openSync(path, fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK));
    const stats = fs.fstatSync(file.descriptor);
    if (!stats.isFile() || stats.size > LIMITS.maxBytes) return undefined;
    return { bytes: fs.readFileSync(file.descriptor), mode: stats.mode & 0o777, mtime: stats.mtime };
  });
}

/** Reads those of the hidden `paths` that are settings files, and that only a default name protects. */
export function readSettings(root: string, paths: string[], isHiddenByDefault: PathTest): Map<string, SmallFile> {
  const files = new Map<string, SmallFile>();
  for (const path of paths.filter((path) => isSettingsFile(path) && isHiddenByDefault(path))) {
    // The packages of a monorepo may share one .npmrc by links. Any other link could lead to any file.
    const real = realPathOf(join(root, path)) ?? "";
    const isShared =
      [path, real].every((name) => nameOf(name) === ".npmrc") && isHiddenByDefault(pathInside(root, real) ?? path);
    const file = readSmallFile(isShared ? real : join(root, path));
    if (file) files.set(path, file);
  }
  return files;
}

export interface ShownFile extends StandIn {
  /** Whether it is shown exactly as HEAD has it. */
  isAsCommitted: boolean;
  /** Whether it is an .npmrc that is shown without its credentials. */
  isStripped?: boolean;
  /** Whether those held a real secret, and not only a variable's name. */
  isSecret?: boolean;
}

/** What a command sees of the `files` from `readSettings`. `committed` are those that HEAD has. */
export async function shownSettings(
  files: ReadonlyMap<string, SmallFile>,
  committed: ReadonlySet<string>,
  env: NodeJS.ProcessEnv,
): Promise<Map<string, ShownFile>> {
  const shown = new Map<string, ShownFile>();
  for (const [path, file] of files) {
    if (nameOf(path) !== ".npmrc") {
      if (committed.has(path) && (await isFreeOfSecrets(file.bytes))) shown.set(path, { ...file, isAsCommitted: true });
    } else if (!file.bytes.includes(0)) {
      const text = file.bytes.toString();
      const bytes = await settingsOnly(text, env);
      const isSecret = await holdsSecret(text);
      const isStripped =
        isSecret || bytes !== text.replace(COMMENT_LINE, "") || (await withoutCredentials(text)) !== text;
      const isAsCommitted = committed.has(path) && !isStripped;
      shown.set(path, { ...file, bytes: isAsCommitted ? file.bytes : bytes, isAsCommitted, isStripped, isSecret });
    }
  }
  return shown;
}
