// The course's side of `pnpm agent --mine`: it builds the agent from the student's labs, and plays each lab's scene.
import { fileURLToPath } from "node:url";
import type { Course } from "@coding-agent/agent/course";
import { AgentError } from "@coding-agent/agent/errors";
import { evaluate } from "@coding-agent/agent/eval/command";
import { playScene, type Scene } from "@coding-agent/agent/scenes/scene";
import type { Terminal } from "@coding-agent/agent/terminal";
import { extensionsFrom } from "./mine/extensions.ts";
import { type LabStanding, loadLabs, PART_NAMES, showParts } from "./mine/labs.ts";
import { loadOwnTasks, loadOwnTools } from "./mine/own-code.ts";
import { partsFrom } from "./mine/parts.ts";
import { onScratchCopy } from "./mine/scratch-copy.ts";
import { taskIds } from "./scenes/17.ts";

/** Finds out which labs pass. `onCheck` is told of each lab whose tests have to be run for that. */
export type Standings = (onCheck: (lab: string) => void) => Promise<LabStanding[]>;

const MY_AGENT = fileURLToPath(new URL("../my-agent", import.meta.url));

/** `ownFolder` holds the student's own tools and tasks. */
export function courseOf(standings: Standings, ownFolder: string = MY_AGENT): Course {
  async function load(terminal: Terminal) {
    const onCheck = (lab: string) => terminal.say(`Testing lab ${lab}…`, `正在测试实验 ${lab}……`, "dim");
    return loadLabs(await standings(onCheck), terminal);
  }

  return {
    async loadMine(terminal, api) {
      const own = await loadOwnTools(ownFolder);
      const { labs, showUse } = await load(terminal);
      if (api === "chat") terminal.say("Protocol: chat. Every lab applies.", "协议：chat。所有实验都适用。");
      else if (api) {
        terminal.say(
          `Protocol: ${api}. Every lab applies but 03, which reads only chat.`,
          `协议：${api}。实验 03 只能读取 chat，其余实验都适用。`,
        );
      }
      const { lab03: _, ...withoutReader } = labs;
      showParts(api && api !== "chat" ? withoutReader : labs, terminal);
      return {
        parts: partsFrom(labs),
        extensions: { own, ...extensionsFrom(labs) },
        loadTasks: () => loadOwnTasks(ownFolder),
        harness: labs.lab17,
        openWorkspace: onScratchCopy,
        showUse,
      };
    },

    async show(number, terminal) {
      if (!Object.hasOwn(PART_NAMES, number)) {
        const last = Object.keys(PART_NAMES).length;
        throw new AgentError(`--show takes 01 to ${last}.`, `--show 的取值是 01 到 ${last}。`);
      }
      const { labs, showUse } = await load(terminal);
      if (!Object.hasOwn(labs, `lab${number}`)) {
        throw new AgentError(
          `Lab ${number} does not pass yet, so its part is not in your agent. To see why: pnpm lab check ${number}`,
          `实验 ${number} 还没有通过，所以你的 Agent 里还没有这个部件。查看原因：pnpm lab check ${number}`,
        );
      }
      const [en, zh] = PART_NAMES[number] ?? [];
      terminal.say(`✓ Lab ${number} is in your agent: ${en}`, `✓ 实验 ${number} 已装进你的 Agent：${zh}`, "green");
      // Lab 15's loop would take the place of lab 01's.
      const parts = partsFrom(number === "01" ? { ...labs, lab15: undefined } : labs);
      if (labs.lab17 && number === "17") await evaluate({ terminal, parts, harness: labs.lab17, ids: taskIds });
      else {
        const { scene }: { scene(): Scene | Promise<Scene> } = await import(
          new URL(`scenes/${number}.ts`, import.meta.url).href
        );
        await playScene(await scene(), { parts, extensions: extensionsFrom(labs) }, terminal);
      }
      showUse();
    },
  };
}
