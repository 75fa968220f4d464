// Which paths hold secrets, such as .env and .ssh, and so are protected from every tool.

import { caseless, fold, isInside, levelsOf, nameOf } from "../core/paths.ts";
import { floatingGlobs, isNameGlob, type PathTest, rootedGlobs } from "./globs.ts";

/**
 * What no tool may touch unless `unprotect` says so, and neither may it touch a backup or a copy of one.
 * An entry with "!" is an exception to the others.
 */
export const DEFAULT_PROTECTED: readonly string[] = Object.freeze([
  ".git",
  "{.env,.env.*,.env-*,.env_*,.env[0-9],*.env,.envrc,.envrc.*,.dev.vars,.dev.vars.*,.flaskenv,.Renviron,.secrets}",
  "*.env.{local,dev,development,test,staging,prod,production}",
  "id_{rsa,dsa,ecdsa,ed25519}{,[-_0-9]*}",
  "ssh_host_*_key",
  "*.{pem,key,p8,pk8,p12,pkcs12,pfx,ppk,jks,keystore,kdbx,keytab,ovpn,publishsettings}",
  "{*.tfstate,*.tfstate.*,*.tfvars,*.tfvars.json,.terraformrc,terraform.rc,credentials.tfrc.json}",
  "{,*[-_.]}service{,-,_}account{,[-_.]*,key}.json",
  "{client_secret*,*-firebase-adminsdk-*,*[-_.]credentials,local.settings}.json",
  "{,.}{credentials,secrets}.{json,yml,yaml,toml}",
  "{kubeconfig,*.kubeconfig,kubeconfig.{yml,yaml,json},rclone.conf,wp-config.php,key.properties,keystore.properties}",
  "{.ssh,.gnupg,.aws,.kube,.oci,.password-store}",
  "{.netrc,_netrc,.npmrc,.pypirc,.pgpass,.my.cnf,.htpasswd,.git-credentials,.dockercfg,.s3cfg,.boto,.sentryclirc}",
  "{.vault-token,.vault[-_]pass,.vault[-_]pass.txt,.vault[-_]password,.databrickscfg,.*sh_history,.*sql_history}",
  "**/{.docker/config.json,.config/gh,.config/gcloud,.cargo/credentials,.gem/credentials,.m2/settings.xml}",
  "**/{.azure/*.{json,bin},.azure/credentials,.codex/auth.json,.composer/auth.json,.gemini/oauth_creds.json}",
  // Templates, public keys, and source code.
  "!{*.env*,.dev.vars*}[-_.]{example,sample,template,dist,defaults,schema}",
  "!{,*[-_.]}{example,sample,template}.{env,tfvars}",
  "!{.env,id_}*.{pub,md,ts,mts,cts,js,mjs,cjs,py,go,rs,c,h}",
]);

/** The defaults are compared in lower case, since a pattern that ignores case takes much longer to compile. */
function lowerCaseGlobs(globs: string[]): PathTest {
  const matches = rootedGlobs(globs.map((glob) => glob.toLowerCase().replace(/^(?:!|\*\*\/)/, "")));
  return (path) => matches(path.toLowerCase());
}

const listed = DEFAULT_PROTECTED.filter((glob) => !glob.startsWith("!"));
const matchesName = lowerCaseGlobs(listed.filter(isNameGlob));
const matchesInDotFolder = lowerCaseGlobs(listed.filter((glob) => !isNameGlob(glob)));
const matchesException = lowerCaseGlobs(DEFAULT_PROTECTED.filter((glob) => glob.startsWith("!")));

/** A sandbox asks this of every entry in the workspace, so only the last two names are looked at. */
function isDefault(path: string): boolean {
  const name = nameOf(path);
  if (matchesName(name)) return !matchesException(name);
  if (name === path) return false;
  const folder = path.lastIndexOf("/", path.length - name.length - 2) + 1;
  return path[folder] === "." && matchesInDotFolder(path.slice(folder));
}

const REMEMBERED_NAMES = 100_000;
const ordinaryNames = new Set<string>();

/** Whether no default protects this name or a name that it could be a backup of. Listings ask this again and again. */
function isOrdinary(name: string): boolean {
  if (ordinaryNames.has(name)) return true;
  const folded = fold(name);
  if (matchesName(folded) || originalsOf(folded).some(matchesName)) return false;
  if (ordinaryNames.size === REMEMBERED_NAMES) ordinaryNames.clear();
  ordinaryNames.add(name);
  return true;
}

const isInDotFolder = (folded: string) => /(?:^|\/)\.[^/]*\/[^/]*$/.test(folded);

/** What the rules need to know about one workspace, as workspace paths. workspace/disk-facts.ts finds it out. */
export interface DiskFacts {
  /** The host's own data, such as the state folder. */
  reserved: readonly string[];
  /** Where the links, and the `.git` files, that pass `test` lead. */
  targetsOf(test: PathTest): string[];
  /** Whether something with a protected name holds no secret: a `.pem` of certificates, a virtualenv named `.env`. */
  isHarmless(path: string): boolean;
  /** The running package, its dependencies and its command. */
  ownCode(): string[];
  /** Virtualenvs, and what git's configuration names as hooks and programs. */
  programs(): string[];
}

export interface Protection {
  /** Whether the path, or any folder above it, is protected. */
  covers: PathTest;
  /** A quicker `covers`, for a path whose folder is known not to be protected. */
  coversEntry: PathTest;
  /** For listing an unprotected folder: a quick test that is true only for names that are surely unprotected too. */
  clearsIn(folder: string): (name: string) => boolean;
  /** Whether no setting can lift its protection. */
  isReserved: PathTest;
  /** Whether a reserved path or a protected link's target lies below it. Replacing it would replace that file too. */
  leadsToReserved: PathTest;
}

type Lists = Partial<Record<"protect" | "unprotect" | "reserved", readonly string[]>>;

export function protection({ protect = [], unprotect = [], reserved = [] }: Lists, disk: DiskFacts): Protection {
  const matchesProtect = floatingGlobs(protect.map(fold), true);
  // Unlike `protect`, `unprotect` is case-sensitive, so that it never opens more than the user wrote.
  const liftsName = floatingGlobs(unprotect.filter(isNameGlob));
  const liftsPath = floatingGlobs(unprotect.filter((glob) => !isNameGlob(glob)));
  const reservedPaths = [...reserved, ...disk.reserved].map(caseless);
  const targets = new Set<string>();

  const isListed = (path: string) => {
    const folded = fold(path);
    if (matchesProtect(folded) || (targets.size > 0 && targets.has(folded.toLowerCase()))) return true;
    if (protect.length === 0 && !isInDotFolder(folded) && isOrdinary(nameOf(path))) return false;
    const originals = originalsOf(folded);
    if (originals.some(matchesProtect)) return true;
    return (isDefault(folded) || originals.some(isDefault)) && !disk.isHarmless(path);
  };
  const isReserved = (path: string) => reservedPaths.some((kept) => isInside(kept, caseless(path)));
  const covers = (path: string) => {
    const levels = levelsOf(path);
    const first = levels.findIndex(isListed);
    // Unprotecting "*.pem" must not open .ssh/a.pem. Inside a protected folder, only a glob with a "/" counts.
    return first !== -1 && !levels.slice(0, first + 1).some(liftsName) && !levels.some(liftsPath);
  };
  // With `.env -> config/dev.conf`, the secret is in config/dev.conf.
  for (const target of disk.targetsOf(covers)) targets.add(caseless(target));
  const namedPaths = [...reservedPaths, ...targets];
  const leadsToReserved = (path: string) => namedPaths.some((kept) => isInside(caseless(path), kept));
  return {
    covers: (path) => isReserved(path) || covers(path),
    coversEntry: (path) => isReserved(path) || (isListed(path) && covers(path)),
    clearsIn(folder) {
      const holdsNamedPath = leadsToReserved(folder);
      return protect.length > 0 || holdsNamedPath || isInDotFolder(`${fold(folder)}/`) ? () => false : isOrdinary;
    },
    isReserved,
    leadsToReserved,
  };
}

const WORD = "bak|backup|bkp?|old|orig|original|saved?|prev|copy|new|te?mp|rej|sw[a-p]|gz|bz2|xz|zip|tar|tgz|副本|备份";
/** What editors and people add to the name of a backup: "~", "#", ".bak", " copy 2", " - 副本", " (1)", ".2024-05-01". */
// A last dot or space counts too, because Windows ignores it.
const MARK = `(?:\\.~\\d+~|[~#]|[-_. ]{1,3}(?:${WORD})\\d{0,14}|[-_. ]\\d[-\\d_.t]{0,20}|[ ]?\\([^()]{1,80}\\)|[. ])`;
const AT_END = new RegExp(`(?<=.)${MARK}$`, "is");
const BEFORE_EXTENSION = new RegExp(`(?<=.)${MARK}(?=\\.\\w+$)`, "is");
const AT_START = /^(?:\.?#|copy of )/i;
/** Vim keeps `server.key` in `.server.key.swp`. */
const VIM_SWAP = /^\.(.+)\.(?:sw[a-p]|un~)$/is;
const MARKS_TRIED = 5;

/**
 * The paths that `path` could be a copy of.
 *
 * @example
 * originalsOf("app/.env copy.bak"); // ["app/.env copy", "app/.env"]
 */
function originalsOf(path: string): string[] {
  const originals: string[] = [];
  let name = nameOf(path);
  const folder = path.slice(0, path.length - name.length);
  const swapped = VIM_SWAP.exec(name)?.[1];
  if (swapped) originals.push(folder + swapped, `${folder}.${swapped}`);
  for (let tried = 0; tried < MARKS_TRIED; tried++) {
    const mark = AT_START.exec(name) ?? AT_END.exec(name) ?? BEFORE_EXTENSION.exec(name);
    if (!mark) break;
    name = name.slice(0, mark.index) + name.slice(mark.index + mark[0].length);
    originals.push(folder + name);
  }
  return originals;
}
