// Labs 19 to 22 as extensions of the agent. Each takes the place of the product's extension of the same name.
import { EXTENSIONS, type Extension, type Extensions } from "@coding-agent/agent/extensions";
import { DECLINED, type guardedCall, injection } from "@coding-agent/agent/injection";
import { type Client, mcpServers } from "@coding-agent/agent/mcp/extension";
import { skills } from "@coding-agent/agent/skill-tool";
import { subagents } from "@coding-agent/agent/subagents";
import type { Call } from "@coding-agent/agent/tools";
import type { LabCode, Labs } from "./labs.ts";

export function extensionsFrom(labs: Labs): Extensions {
  const { lab19, lab20, lab21, lab22 } = labs;
  return {
    ...EXTENSIONS,
    ...(lab19 && { mcp: async (setup) => credited("19", await mcpServers(setup, clientFrom(lab19))) }),
    ...(lab20 && { subagents: () => credited("20", subagents(lab20.delegate)) }),
    ...(lab21 && { skills: async (setup) => credited("21", await skills(setup, lab21)) }),
    ...(lab22 && { injection: (setup) => credited("22", injection(setup, guardFrom(lab22)), DECLINED) }),
  };
}

/** Each `Connection` class has private fields, which the compiler takes for a difference. Only the lab's code uses this one. */
const clientFrom = (lab: LabCode["lab19"]) => lab as unknown as Client;

/** The rule must not depend on the conversation, so it is given none. */
function guardFrom(lab: LabCode["lab22"]): typeof guardedCall {
  return (exposure, ...call) => lab.guardedCall({ ...exposure, messages: [] }, ...call);
}

/** Marks the results of the extension's tools, and those that start with its `refusal`, as the work of that lab. */
function credited(lab: string, extension: Extension, refusal?: string): Extension {
  const wrap: Extension["wrap"] = (tools) => {
    const inner = extension.wrap?.(tools) ?? tools;
    const call: Call = async (name, ...rest) => {
      const result = await inner.call(name, ...rest);
      const isRefusal = refusal !== undefined && result.text.startsWith(refusal);
      return isRefusal || extension.tools?.some((tool) => tool.name === name) ? { labs: [lab], ...result } : result;
    };
    return { ...inner, call };
  };
  return { ...extension, wrap };
}
