// How to start each client with our server, a stand-in model and a dummy key, and with nothing else.
import { join } from "node:path";
import { ANTHROPIC, CHAT, GEMINI, type Protocol, RESPONSES } from "./protocols.ts";

export interface Setting {
  /** The node_modules that holds the client. */
  modules: string;
  /** Empty, but for the client's `files`. */
  home: string;
  modelUrl: string;
  server: { command: string; args: string[]; env: Record<string, string> };
}

export interface Launch {
  argv: [string, ...string[]];
  env: Record<string, string>;
  /** By their paths in the home folder. */
  files: Record<string, string>;
}

export interface Client {
  name: string;
  npm: string;
  version: string;
  protocol: Protocol;
  launch(setting: Setting): Launch;
}

const json = JSON.stringify;
const KEY = "dummy-key";

export const CLIENTS: Client[] = [
  {
    name: "claude",
    npm: "@anthropic-ai/claude-code",
    version: "2.1.358",
    protocol: ANTHROPIC,
    launch: ({ modules, home, modelUrl, server }) => ({
      argv: [
        join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
        ...["-p", "go", "--mcp-config", join(home, "mcp.json"), "--strict-mcp-config"],
        ...["--allowedTools", "mcp__agent-tools"],
      ],
      env: {
        ANTHROPIC_BASE_URL: modelUrl,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_TELEMETRY: "1",
        DISABLE_AUTOUPDATER: "1",
      },
      files: { "mcp.json": json({ mcpServers: { "agent-tools": server } }) },
    }),
  },
  {
    name: "codex",
    npm: "@openai/codex",
    version: "0.177.3",
    protocol: RESPONSES,
    launch: ({ modules, modelUrl, server }) => ({
      // With full access Codex answers some questions by itself, which is the case to check.
      argv: [
        process.execPath,
        join(modules, "@openai/codex/bin/codex.js"),
        ...["exec", "--skip-git-repo-check", "--sandbox", "danger-full-access", "go"],
      ],
      env: { STANDIN_KEY: KEY },
      files: {
        ".codex/config.toml": [
          // For a model that it does not know, Codex cuts every result at about 12,000 bytes.
          'model = "gpt-5.5"',
          'approval_policy = "never"',
          'model_provider = "standin"',
          "check_for_update_on_startup = false",
          "analytics.enabled = false",
          "[model_providers.standin]",
          'name = "standin"',
          `base_url = "${modelUrl}/v1"`,
          'env_key = "STANDIN_KEY"',
          'wire_api = "responses"',
          "[mcp_servers.agent-tools]",
          `command = ${json(server.command)}`,
          `args = ${json(server.args)}`,
          ...Object.entries(server.env).map(([name, value]) => `env.${name} = ${json(value)}`),
          'default_tools_approval_mode = "approve"',
          "required = true",
          "startup_timeout_sec = 120",
        ].join("\n"),
      },
    }),
  },
  {
    name: "gemini",
    npm: "@google/gemini-cli",
    version: "0.72.0",
    protocol: GEMINI,
    launch: ({ modules, modelUrl, server }) => ({
      argv: [
        process.execPath,
        join(modules, "@google/gemini-cli/bundle/gemini.js"),
        ...["-m", "gemini-2.5-pro", "--approval-mode", "auto_edit", "-p", "go"],
      ],
      env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_CLI_TRUST_WORKSPACE: "true" },
      files: {
        ".gemini/settings.json": json({
          mcpServers: { "agent-tools": { ...server, trust: true } },
          security: { auth: { selectedType: "gemini-api-key" } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        }),
      },
    }),
  },
  {
    name: "opencode",
    npm: "opencode-ai",
    version: "1.19.5",
    protocol: CHAT,
    launch: ({ modules, modelUrl, server }) => ({
      argv: [join(modules, `opencode-linux-${process.arch}/bin/opencode`), "run", "-m", "standin/m", "go"],
      env: Object.fromEntries(
        ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((part) => [
          `OPENCODE_DISABLE_${part}`,
          "1",
        ]),
      ),
      files: {
        ".config/opencode/opencode.json": json({
          provider: {
            standin: {
              npm: "@ai-sdk/openai-compatible",
              options: { baseURL: `${modelUrl}/v1`, apiKey: KEY },
              models: { m: { modalities: { input: ["text", "image"], output: ["text"] } } },
            },
          },
          mcp: {
            "agent-tools": {
              type: "local",
              command: [server.command, ...server.args],
              environment: server.env,
              timeout: 120_000,
            },
          },
        }),
      },
    }),
  },
];
