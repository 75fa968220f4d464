// Labs 19 to 22 as extensions of the agent. Each takes the place of the product's extension of the same name.
import { EXTENSIONS, type Extensions } from "@coding-agent/agent/extensions";
import type { Labs } from "./labs.ts";
import { ruleFrom, skillsFrom } from "./skills-and-rule.ts";

export function extensionsFrom(labs: Labs): Extensions {
  const { lab21, lab22 } = labs;
  return {
    ...EXTENSIONS,
    ...(lab21 && { skills: (setup) => skillsFrom(lab21, setup) }),
    ...(lab22 && { injection: (setup) => ruleFrom(lab22, setup) }),
  };
}
