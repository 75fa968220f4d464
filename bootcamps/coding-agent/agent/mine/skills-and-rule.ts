// Labs 21 and 22 in the place of the product's functions. The results that they decide are marked as the student's.
import type { Extension, Setup } from "@coding-agent/agent/extensions";
import { injection } from "@coding-agent/agent/injection";
import { skills } from "@coding-agent/agent/skill-tool";
import type { CallResult } from "@coding-agent/agent/tools";
import type { LabCode } from "./labs.ts";

export async function skillsFrom(lab: LabCode["lab21"], setup: Setup): Promise<Extension> {
  return marking("21", await skills(setup, lab), (name) => name === "load_skill");
}

export function ruleFrom(lab: LabCode["lab22"], setup: Setup): Extension {
  // The rule must not depend on the conversation, so it is given none.
  const rule = injection(setup, (exposure, ...call) => lab.guardedCall({ ...exposure, messages: [] }, ...call));
  return marking("22", rule, (_, { code, text }) => code !== undefined && text.includes("用户没有同意向外发送"));
}

function marking(lab: string, extension: Extension, isOwn: (name: string, result: CallResult) => boolean): Extension {
  return {
    ...extension,
    wrap(inner) {
      const tools = extension.wrap?.(inner) ?? inner;
      return {
        ...tools,
        async call(name, args, options) {
          const result = await tools.call(name, args, options);
          return isOwn(name, result) ? { ...result, labs: [lab] } : result;
        },
      };
    },
  };
}
