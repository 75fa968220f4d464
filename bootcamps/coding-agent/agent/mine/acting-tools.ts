// Labs 11, 12 and 13, as tools that write, run and fetch.
// A call goes to the lab only if its simpler code can obey the policy. Any other call goes to the product's tool.
import { lookup } from "node:dns/promises";
import { readFileSync } from "node:fs";
import { BlockList } from "node:net";
import { posix } from "node:path";
import { settingsOf } from "@coding-agent/agent/policy";
import {
  type ActionPolicy,
  type HttpOptions,
  readFile,
  resolveWorkspacePath,
  ToolError,
  writeFile,
} from "@coding-agent/tools";
import * as z from "zod";
import { type Ground, type LabTool, labTool } from "./lab-tool.ts";
import type { LabCode } from "./labs.ts";

export function write(lab: LabCode["lab11"], { root, policy, mayShow }: Ground): LabTool {
  return labTool({
    lab: "11",
    name: "write_file",
    effect: "change",
    input: z.strictObject({ path: z.string(), content: z.string(), overwrite: z.boolean().default(false) }),
    // The lab cannot make folders. It would also lose a file's CRLF line ends, its encoding, or a secret that is masked in it.
    takes: ({ path, content, overwrite }) =>
      !content.includes("[masked: ") &&
      (!overwrite || settingsOf<{ overwrite: boolean }>(policy, "write_file").overwrite !== false) &&
      readFile(root, path).then(
        (old) => old.encoding === "utf-8" && !old.content.includes("\r") && mayShow(path, 1, old.content),
        ({ code }) =>
          code === "NOT_FOUND" && resolveWorkspacePath(root, posix.dirname(path)).then(Boolean, () => false),
      ),
    async prepare({ path, content, overwrite }, { rules, stateDir }) {
      const { diff } = await writeFile(root, path, content, { rules, stateDir, overwrite: true, dryRun: true });
      return {
        preview: { summary: `Write ${path}`, detail: diff },
        run: () => lab.writeWorkspaceFile(root, path, content, { overwrite }).then(() => `Wrote ${path}`),
      };
    },
  });
}

export function run(lab: LabCode["lab12"], { root, policy }: Ground): LabTool {
  const { actions = {} } = settingsOf<{ actions: Record<string, ActionPolicy | boolean> }>(policy, "run_command");
  // The lab has no sandbox, checks arguments less strictly, and on Windows cannot start a .cmd file such as npm.
  const isPlain = ({ argv, args, sandbox, passEnv, encoding }: ActionPolicy) =>
    argv &&
    !args &&
    !sandbox &&
    !passEnv &&
    !encoding &&
    (process.platform !== "win32" || /node(\.exe)?$/i.test(argv[0] ?? ""));
  const plain = new Map(
    Object.entries(actions).flatMap(([name, action]) =>
      typeof action === "object" && isPlain(action) ? [[name, action]] : [],
    ),
  );
  return labTool({
    lab: "12",
    name: "run_command",
    effect: "run",
    input: z.strictObject({ command: z.string(), args: z.array(z.string()).length(0).optional() }),
    takes: ({ command }) => plain.has(command),
    mode: ({ command }) => plain.get(command)?.mode,
    async prepare({ command }) {
      const { argv = [], env, timeoutMs, maxOutputBytes } = plain.get(command) as ActionPolicy;
      const action = { argv: [...argv], env, timeoutMs, maxOutputBytes };
      return {
        preview: `Run ${JSON.stringify(argv)}`,
        async run() {
          const { exitCode, stdout, stderr } = await lab.runCommand(root, { [command]: action }, { command });
          return `Exit code ${exitCode}\n${stdout}${stderr}`;
        },
      };
    },
  });
}

export function get(lab: LabCode["lab13"], { policy }: Ground): LabTool {
  const settings = settingsOf<HttpOptions>(policy, "http_get");
  const { maxBytes = 1024 * 1024, timeoutMs = 5000, caFile, allowPrivateAddresses } = settings;
  const hosts = (settings.hosts ?? []).map((host) => new URL(`https://${host}`).host);
  return labTool({
    lab: "13",
    name: "http_get",
    effect: "network",
    input: z.strictObject({ url: z.string() }),
    async prepare({ url }) {
      const { href, host, hostname } = lab.checkUrl(url, hosts);
      if (!hosts.includes(host)) throw new ToolError("HOST_NOT_ALLOWED", "The policy does not name this host");
      return {
        preview: `GET ${href}`,
        async run() {
          if (!allowPrivateAddresses) await refusePrivate(hostname);
          const ca = caFile && readFileSync(caFile, "utf8");
          const { status, body } = await lab.httpGet(href, { hosts, maxBytes, timeoutMs, ca, allowPrivateAddresses });
          return `Status ${status}\n${body}`;
        },
      };
    },
  });
}

/** Refusing private addresses is lab 13's homework, which the student may not have done. So it is checked here first. */
async function refusePrivate(hostname: string): Promise<void> {
  const local = new BlockList();
  const v4 = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.168.0.0/16",
  ];
  for (const [network = "", bits] of [...v4, "::/127", "fc00::/7", "fe80::/10"].map((range) => range.split("/"))) {
    local.addSubnet(network, Number(bits), network.includes(":") ? "ipv6" : "ipv4");
  }
  const addresses = await lookup(hostname.replace(/^\[|\]$/g, ""), { all: true });
  if (addresses.some(({ address, family }) => local.check(address, family === 6 ? "ipv6" : "ipv4"))) {
    throw new ToolError("ADDRESS_NOT_ALLOWED", `${hostname} is not a public address`);
  }
}
