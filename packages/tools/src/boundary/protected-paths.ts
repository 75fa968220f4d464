// Which names hold secrets, such as .env and .ssh, and so are protected from every tool.

import { isInside } from "../core/inside.ts";
import { floatingGlobs, isNameGlob, type PathTest } from "./globs.ts";
import { levelsOf } from "./path-syntax.ts";

/** What no tool may touch unless `unprotect` says so. An entry with "!" is an exception to the others. */
export const DEFAULT_PROTECTED: readonly string[] = Object.freeze([
  ".git",
  "{.env,.env.*,.envrc}",
  "!.env.{example,sample,template}",
  "!.env.*.{example,sample,template}",
  "!.env.{ts,mts,cts,js,mjs,cjs}",
  "!.env.*.{ts,mts,cts,js,mjs,cjs}",
  "id_{rsa,dsa,ecdsa,ed25519,ecdsa_sk,ed25519_sk}",
  "*.{pem,key,p12,pfx,ppk,jks,keystore}",
  "{.ssh,.gnupg,.aws,.azure,.kube}",
  "{.netrc,_netrc,.npmrc,.pypirc,.pgpass,.htpasswd,.git-credentials,.vault-token}",
  "**/{.docker/config.json,.config/gh,.config/gcloud,.cargo/credentials,.cargo/credentials.toml}",
]);

const isException = (glob: string) => glob.startsWith("!");
const matchesDefault = floatingGlobs(
  DEFAULT_PROTECTED.filter((glob) => !isException(glob)),
  true,
);
const matchesException = floatingGlobs(
  DEFAULT_PROTECTED.filter(isException).map((glob) => glob.slice(1)),
  true,
);

export interface Protection {
  /** Whether the path, or any folder above it, is protected. */
  covers: PathTest;
  /** The same for a path whose folder is known not to be covered, and quicker. */
  coversEntry: PathTest;
  /** Whether a reserved path lies beyond it. Replacing such a link would put another file under the reserved name. */
  leadsToReserved: PathTest;
}

export function protection(protect: string[], unprotect: string[], reserved: string[]): Protection {
  const matchesProtect = floatingGlobs(protect.map(fold), true);
  // Lifting is exact in letter case, so that it never reaches further than was written.
  const liftsName = floatingGlobs(unprotect.filter(isNameGlob));
  const liftsPath = floatingGlobs(unprotect.filter((glob) => !isNameGlob(glob)));
  const reservedPaths = reserved.map(caseless);

  const isListed = (path: string) => {
    const folded = fold(path);
    return (matchesDefault(folded) && !matchesException(folded)) || matchesProtect(folded);
  };
  const isReserved = (path: string) => reservedPaths.some((kept) => isInside(kept, caseless(path)));
  const covers = (path: string) => {
    const levels = levelsOf(path);
    const first = levels.findIndex(isListed);
    // A name lifts itself and what it holds. Only a path can reach into a protected folder: "*.pem" does not open .ssh.
    return first !== -1 && !levels.slice(0, first + 1).some(liftsName) && !levels.some(liftsPath);
  };
  return {
    covers: (path) => isReserved(path) || covers(path),
    coversEntry: (path) => isReserved(path) || (isListed(path) && covers(path)),
    leadsToReserved: (path) => reservedPaths.some((kept) => isInside(caseless(path), kept)),
  };
}

function caseless(path: string): string {
  return fold(path).toLowerCase();
}

/** Removes the differences that macOS's file systems overlook: there `.ſsh` and `.g\u200Cit` open `.ssh` and `.git`. */
function fold(path: string): string {
  if (!/[^ -~]/.test(path)) return path;
  const visible = path.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return visible.toUpperCase().toLowerCase().normalize("NFC");
}
