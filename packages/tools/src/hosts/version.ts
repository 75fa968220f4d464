// The package's version, for the hosts to report.

import { createRequire } from "node:module";

export const VERSION: string = createRequire(import.meta.url)("@coding-agent/tools/package.json").version;
