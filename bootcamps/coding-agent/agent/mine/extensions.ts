// Labs 19 to 22 as extensions of the agent. Each takes the place of the product's extension of the same name.
import { EXTENSIONS, type Extensions } from "@coding-agent/agent/extensions";
import type { Labs } from "./labs.ts";

export function extensionsFrom(_labs: Labs): Extensions {
  return {
    ...EXTENSIONS,
  };
}
