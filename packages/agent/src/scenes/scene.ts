// Plays a scene: the real agent and the real tools, on a small project in a temporary folder, with a scripted model.
import { writeFileSync } from "node:fs";
import type { Policy } from "@coding-agent/tools";
import { createAgent } from "../agent.ts";
import type { Text } from "../errors.ts";
import { type Extensions, extend } from "../extensions.ts";
import { type Files, withFolder, writeFiles } from "../files.ts";
import { type Script, scriptedModel } from "../model/scripted.ts";
import type { Parts } from "../parts.ts";
import { Session } from "../session.ts";
import type { Terminal } from "../terminal.ts";
import { terminalView, type View } from "../view.ts";

export interface Scene {
  /** What to look for. */
  about: Text;
  files: Files;
  policy?: Policy;
  /** The MCP servers that the user names. */
  servers?(root: string): Record<string, object>;
  task: string;
  script: Script;
  contextTokens?: number;
  summary?: string;
  /** What the user says to each question in turn. The default is yes. */
  answers?: boolean[];
  /** Runs before the agent starts. */
  before?(stage: Stage): void;
  /** Text to show after it has finished. */
  after?(stage: Stage & { prompt: string }): string;
}

/** What the agent of a scene is built from. */
export interface Cast {
  parts: Parts;
  extensions: Extensions;
}

export interface Stage {
  root: string;
  stateDir: string;
  session: Session;
}

export async function playScene(scene: Scene, cast: Cast, terminal: Terminal): Promise<void> {
  terminal.say(
    "A scripted scene: the model's part is written in advance. The rest is real, in a temporary folder.",
    "这是脚本演示：模型说什么是事先写好的，其余都是真的，在临时目录里运行。",
    "dim",
  );
  terminal.say(scene.about.en, scene.about.zh, "bold");
  await withFolder(async (inside) => {
    const [root, stateDir] = [inside("project"), inside("state")];
    writeFiles(root, scene.files);
    const session = Session.start(stateDir, { root, mine: false });
    scene.before?.({ root, stateDir, session });
    const model = scriptedModel(scene.script, scene.summary);
    model.contextTokens = scene.contextTokens ?? model.contextTokens;
    const serverFile = scene.servers && inside("mcp.json");
    if (serverFile) writeFileSync(serverFile, JSON.stringify({ mcpServers: scene.servers?.(root) }));
    const parts = extend(cast.parts, cast.extensions, { terminal, sessionDir: session.dir, serverFile });
    const tools = await parts.openTools({ root, stateDir, policy: scene.policy });
    try {
      const view = { ...terminalView(terminal), approve: scriptedUser(scene.answers ?? [], terminal) };
      const agent = await createAgent({ parts, model, session, tools, view });
      terminal.line(`\n> ${scene.task}`);
      await terminal.interruptible((signal) => agent.turn(scene.task, signal));
      terminal.line();
      if (scene.after) terminal.line(scene.after({ root, stateDir, session, prompt: agent.prompt }).trimEnd(), "dim");
    } finally {
      await tools.close();
    }
  });
}

function scriptedUser(answers: boolean[], terminal: Terminal): View["approve"] {
  let asked = 0;
  return ({ preview }) => {
    const yes = answers[asked++] ?? true;
    terminal.diff(preview);
    terminal.say(`Allow? ${yes ? "y" : "n"} (scripted)`, `允许吗？${yes ? "y" : "n"}（脚本代答）`);
    return yes;
  };
}
