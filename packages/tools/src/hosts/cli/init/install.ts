// The `install` action: a package manager in the sandbox, with HTTPS to the user's registry and nowhere else.

import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { ActionPolicy } from "../../../commands/actions.ts";
import type { Slot } from "../../../commands/slots.ts";
import { addressesOf, forbiddenRange } from "../../../http/address-rule.ts";
import { hostSchema } from "../../../http/url-rule.ts";
import { inConfigHome, realPathOf, smallText } from "../../../system/files.ts";

/** How to add a package to a project. */
export type Installer = { name: "npm" | "pnpm" } | { name: "pip"; argv: string[]; venv: string };

const NPM_REGISTRY = "https://registry.npmjs.org/";
const PYPI = "https://pypi.org/simple";
const PUBLIC_HOSTS = ["registry.npmjs.org", "pypi.org", "files.pythonhosted.org"];
const LOOKUP_MS = 3_000;

const option = (...values: string[]): Slot => ({ type: "enum", values, optional: true });
const packages = (pattern: string): Slot => ({ name: "package", type: "text", pattern, optional: true, repeat: true });

interface Plan extends Required<Pick<ActionPolicy, "argv" | "args" | "env">> {
  registries: string[];
  caFile: { variable: string; path: string | undefined };
}

/** The action, or why there can be none. */
export async function installAction(installer: Installer, root: string): Promise<ActionPolicy | string> {
  const plan = installer.name === "pip" ? pipPlan(installer, root) : npmPlan(installer.name, root);
  const urls = plan.registries.map((registry) => URL.parse(registry));
  if (urls.some((url) => url?.protocol !== "https:" || !hostSchema.safeParse(url.host).success)) {
    return `${installer.name} is set to a registry that does not use HTTPS`;
  }
  const hosts = [...new Set((urls as URL[]).map(({ host }) => host))];
  // PyPI serves its files from a second host.
  if (hosts.includes("pypi.org")) hosts.push("files.pythonhosted.org");
  const isPrivate = (await Promise.all(hosts.map(hasPrivateAddress))).includes(true);
  // The project's own settings can name this file, so it is shown only if it holds certificates and no key.
  const ca = plan.caFile.path && realPathOf(resolve(root, plan.caFile.path));
  const hasCa = ca && /CERTIFICATE-----/.test(smallText(ca)) && !smallText(ca).includes("PRIVATE KEY");
  return {
    argv: plan.argv,
    args: plan.args,
    env: { ...plan.env, ...(hasCa && { [plan.caFile.variable]: ca }) },
    mode: "ask",
    sandbox: { hosts, ...(isPrivate && { allowPrivateAddresses: true }), ...(hasCa && { readOnly: [ca] }) },
  };
}

/** A company's own registry often lies on a private network, which the proxy refuses unless the policy allows it. */
async function hasPrivateAddress(host: string): Promise<boolean> {
  if (PUBLIC_HOSTS.includes(host)) return false;
  const addresses = await addressesOf(new URL(`https://${host}`), AbortSignal.timeout(LOOKUP_MS)).catch(() => []);
  return ["loopback", "private", "uniqueLocal", "carrierGradeNat"].includes(forbiddenRange(addresses) ?? "");
}

function npmPlan(name: "npm" | "pnpm", root: string): Plan {
  const files = [
    ...["/etc/npmrc", join(dirname(process.execPath), "../etc/npmrc"), join(homedir(), ".config/pnpm/rc")],
    ...[process.env.npm_config_userconfig || join(homedir(), ".npmrc"), join(root, ".npmrc")],
    ...(name === "pnpm" ? [join(root, "pnpm-workspace.yaml")] : []),
  ];
  const settings = settingsFrom(files, "npm_config_");
  const registry = withoutUser(settings.get("registry") ?? NPM_REGISTRY);
  const scoped = [...settings].flatMap(([key, url]) => (/^@.+:registry$/.test(key) ? url : []));
  // pnpm records its store, with a version folder at the end, and refuses to add packages from another.
  const modules = smallText(join(root, "node_modules/.modules.yaml"));
  const recorded = /^\s*"?storeDir"?: *["']?(\/.+)\/v\d+/m.exec(modules)?.[1];
  const dataHome = process.env.XDG_DATA_HOME ?? join(homedir(), ".local/share");
  const usual = join(process.env.PNPM_HOME ?? join(dataHome, "pnpm"), "store");
  return {
    argv: [name, "install"],
    args: [option("-D"), ...(name === "pnpm" ? [option("-w")] : []), packages("[\\w@][\\w@/.^~*<>=-]*")],
    env: {
      npm_config_registry: registry,
      npm_config_update_notifier: "false",
      ...(name === "pnpm"
        ? { npm_config_store_dir: recorded ?? settings.get("store-dir") ?? usual }
        : { npm_config_audit: "false" }),
    },
    registries: [registry, ...scoped],
    caFile: settings.has("cafile")
      ? { variable: "npm_config_cafile", path: settings.get("cafile") }
      : { variable: "NODE_EXTRA_CA_CERTS", path: process.env.NODE_EXTRA_CA_CERTS },
  };
}

function pipPlan({ argv, venv }: { argv: string[]; venv: string }, root: string): Plan {
  const { PIP_CONFIG_FILE = "" } = process.env;
  const files = ["/etc", join(homedir(), ".pip"), inConfigHome("pip"), join(root, venv)];
  const settings = settingsFrom([...files.map((folder) => join(folder, "pip.conf")), PIP_CONFIG_FILE], "pip_");
  const index = withoutUser(settings.get("index-url") ?? PYPI);
  const extra = settings.get("extra-index-url")?.split(/\s+/).map(withoutUser) ?? [];
  return {
    argv: [...argv, "install"],
    args: [option("-r", "-e"), packages("[\\w.][\\w/.,\\[\\]<>=!~*-]*")],
    env: {
      PIP_INDEX_URL: index,
      ...(extra.length > 0 && { PIP_EXTRA_INDEX_URL: extra.join(" ") }),
      PIP_DISABLE_PIP_VERSION_CHECK: "1",
    },
    registries: [index, ...extra],
    caFile: { variable: "PIP_CERT", path: settings.get("cert") ?? process.env.REQUESTS_CA_BUNDLE },
  };
}

/** The "name = value" lines of some files, and then the variables that start with `prefix`. The last one wins. */
function settingsFrom(files: readonly string[], prefix: string): Map<string, string> {
  // In pip.conf an indented URL continues the line above.
  const textOf = (file: string) => smallText(file).replace(/\r?\n[ \t]+(?=https?:\/\/)/g, " ");
  const lines = files.flatMap((file) => [
    ...textOf(file).matchAll(/^\uFEFF?(@[\w.-]+:[\w-]+|[\w-]+) *[=:][ \t]*["']?(.*?)["']?(?:[ \t]+[#;].*)?\s*$/gm),
  ]);
  const variables = Object.entries(process.env).flatMap(([name, value]) =>
    name.toLowerCase().startsWith(prefix) ? [["", name.slice(prefix.length), value]] : [],
  );
  const given = [...lines, ...variables].filter(([, , value]) => value);
  return new Map(given.map(([, name = "", value = ""]) => [name.toLowerCase().replaceAll("_", "-"), value]));
}

function withoutUser(url: string): string {
  return url.replace(/(?<=:\/\/)[^/]*@/, "");
}
