// Settings files have protected names because they may hold a secret, but programs misbehave without them.
// This file decides which of them a command sees after all.

import * as fs from "node:fs";
import { join } from "node:path";
import { unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { nameOf } from "../core/paths.ts";
import { holdsSecret } from "../secrets/masker.ts";
import type { StandIn } from "./overlay.ts";

// Not keys, password lists or histories: those are secret as a whole, with nothing in them for a masker to recognise.
const SETTINGS_NAME = /^\.(?:env|dev\.vars|flaskenv|renviron|npmrc)|\.(?:env|json|ya?ml|toml|tfvars|properties)\b/i;
const KEY_NAME = /\.(?:pem|key|p8|p12|pfx|jks|tfstate)\b/i;

const URL_USER = /(?<=[a-z]:\/\/)[^\s/"'<>]+@/gi;
const CREDENTIAL_LINE = /^[^=\n]*(?:\b_auth\w*|\b_password|TOKEN|SECRET|PASSWORD|_KEY)["']?[ \t]*=.*\n?/gm;
const XML_PASSWORD = /(?<=<(?:password|passphrase)>)[^<]+/g;
const LOGIN = /(?:^|:)[\s"']*(?:_\w+|username|email|otp|key|keyfile|certfile|token(?:-?helper)?)(?:\[\])?[\s"']*=/i;

/** Takes the credentials out of a file of the system's settings, and leaves it valid. */
export function withoutCredentials(text: string): string {
  return text.replace(URL_USER, "").replace(CREDENTIAL_LINE, "").replace(XML_PASSWORD, "");
}

/** A file like .npmrc without its credentials. One that only names a variable stays, if the command has that variable. */
export async function settingsOnly(text: string, env: NodeJS.ProcessEnv): Promise<string> {
  const kept: string[] = [];
  for (const line of text.replace(URL_USER, "").split(/(?<=\n)/)) {
    const variable = /^[^=]+=\s*"?\$\{(\w+)\}"?\s*$/.exec(line)?.[1];
    // A comment may be an old token.
    const isUnsafe = /^\s*[#;]/.test(line) || LOGIN.test(line) || withoutCredentials(line) !== line;
    // Alone, a line such as "[global]" would be taken for a file that is nothing but a password.
    const setting = line.includes("=") ? line : `line=${line}`;
    if ((variable && env[variable]) || !(isUnsafe || (await holdsSecret(setting)))) kept.push(line);
  }
  return kept.join("");
}

/** Of Maven's settings.xml. Offline, Maven uses a download only if it knows the mirror that it came from. */
export function mirrorsOnly(xml: string): string {
  const mirrors = /<mirrors>.*<\/mirrors>/s.exec(xml.replace(/<!--.*?-->/gs, ""))?.[0] ?? "";
  return `<settings>${withoutCredentials(mirrors)}</settings>\n`;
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
export function readSmallFile(root: string, path: string): SmallFile | undefined {
  return unlessFailing(() => {
    const file = fs.openSync(join(root, path), fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
    try {
      const stats = fs.fstatSync(file);
      if (!stats.isFile() || stats.size > LIMITS.maxBytes) return undefined;
      return { bytes: fs.readFileSync(file), mode: stats.mode & 0o777, mtime: stats.mtime };
    } finally {
      fs.closeSync(file);
    }
  });
}

export interface ShownSettings {
  standIns: Map<string, StandIn>;
  /** Those that are shown without their credentials. */
  stripped: string[];
  /** Those among them that hold a real secret, and not only a variable's name. */
  secret: string[];
}

/** What to show of `files`: settings files that only a default name protects. `committed` are those that HEAD has. */
export async function shownSettings(
  files: ReadonlyMap<string, SmallFile>,
  committed: ReadonlySet<string>,
  env: NodeJS.ProcessEnv,
): Promise<ShownSettings> {
  const shown: ShownSettings = { standIns: new Map(), stripped: [], secret: [] };
  for (const [path, file] of files) {
    const text = file.bytes.toString();
    const isNpmrc = nameOf(path) === ".npmrc";
    // pnpm ignores all of an .npmrc that names a variable which is not set, so even a committed token line has to go.
    const hasCredentials =
      isNpmrc && (withoutCredentials(text) !== text || text.split("\n").some((line) => LOGIN.test(line)));
    const isClean = (committed.has(path) || isNpmrc) && (await isFreeOfSecrets(file.bytes));
    if (isClean && !hasCredentials && committed.has(path)) shown.standIns.set(path, file);
    else if (isNpmrc && !file.bytes.includes(0)) {
      shown.standIns.set(path, { ...file, bytes: await settingsOnly(text, env) });
      if (!isClean || hasCredentials) shown.stripped.push(path);
      if (!isClean) shown.secret.push(path);
    }
  }
  return shown;
}
