// Labs 19 to 22 as extensions of the agent. Each takes the place of the product's extension of the same name.
import { EXTENSIONS, type Extension, type Extensions } from "@coding-agent/agent/extensions";
import { type Client, mcpServers } from "@coding-agent/agent/mcp/extension";
import { subagents } from "@coding-agent/agent/subagents";
import type { Call } from "@coding-agent/agent/tools";
import type { LabCode, Labs } from "./labs.ts";
import { ruleFrom, skillsFrom } from "./skills-and-rule.ts";

export function extensionsFrom(labs: Labs): Extensions {
  const { lab19, lab20, lab21, lab22 } = labs;
  return {
    ...EXTENSIONS,
    ...(lab19 && { mcp: async (setup) => credited("19", await mcpServers(setup, clientFrom(lab19))) }),
    ...(lab20 && { subagents: () => credited("20", subagents(lab20.delegate)) }),
    ...(lab21 && { skills: (setup) => skillsFrom(lab21, setup) }),
    ...(lab22 && { injection: (setup) => ruleFrom(lab22, setup) }),
  };
}

/** Each `Connection` class has private fields, which the compiler takes for a difference. Only the lab's code uses this one. */
const clientFrom = (lab: LabCode["lab19"]) => lab as unknown as Client;

/** Marks the results of the extension's tools as the work of that lab. */
function credited(lab: string, extension: Extension): Extension {
  const wrap: Extension["wrap"] = (tools) => {
    const inner = extension.wrap?.(tools) ?? tools;
    const call: Call = async (name, ...rest) => {
      const result = await inner.call(name, ...rest);
      return extension.tools?.some((tool) => tool.name === name) ? { labs: [lab], ...result } : result;
    };
    return { ...inner, call };
  };
  return { ...extension, wrap };
}
