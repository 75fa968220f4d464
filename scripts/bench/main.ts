// pnpm bench [part...]: measures the built package beside its peers, and prints Markdown tables.

import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { type Part, runParts } from "../parts.ts";
import { benchHardChanges } from "./changes.ts";
import { benchCourse } from "./course.ts";
import { benchHosts, benchPaced } from "./hosts.ts";
import { FILES, makeTree } from "./inputs.ts";
import { addSmallFile, benchLibrary } from "./library.ts";
import { printHeader } from "./measure.ts";
import { benchSandbox } from "./sandbox.ts";
import { benchLargeChanges, benchMarking, benchScale } from "./scale.ts";

function besidePeers(bench: (root: string) => Promise<void>): Part {
  return (scratch) => {
    const root = makeTree(join(scratch, "tree"), FILES);
    addSmallFile(root);
    printHeader("Work", "Beside", "Ours", "Peer", "Ratio", "Target", "");
    return bench(root);
  };
}

// It makes every Node process parse a bundle of certificates, which would flatter each ratio of start-up times.
delete process.env.NODE_EXTRA_CA_CERTS;
console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} × ${cpus()[0]?.model}`);
await runParts({
  library: besidePeers(benchLibrary),
  hosts: besidePeers(benchHosts),
  paced: benchPaced,
  course: benchCourse,
  sandbox: benchSandbox,
  large: benchLargeChanges,
  changes: benchHardChanges,
  scale: benchScale,
  marking: benchMarking,
});
