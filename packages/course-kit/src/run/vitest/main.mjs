// The process that the runner starts: node main.mjs <options.json> <report.json>
// It gets vitest ready, waits for its job on standard input, and writes a signed report.
// The files in this folder are plain JavaScript, so that they start without a loader.
import { createHmac, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { BaseSequencer, createVitest } from "vitest/node";
import { bundledPackages, labUnderTest } from "./plugins.mjs";
import { proofOf } from "./proof.mjs";

// This process ends before V8's optimizer pays off. The code under test runs in a worker, which keeps it.
setFlagsFromString("--no-opt");

const [optionsFile, reportFile] = process.argv.slice(2);
const { test: settings, packages, timeoutMs, ...vite } = JSON.parse(readFileSync(optionsFile, "utf8"));
const secret = randomUUID();
const deadlines = new Map();
const variantOf = ({ moduleId }) => Number(basename(dirname(moduleId)));

/** Vitest's own order varies from run to run. A lab that hangs must get the same marks every time. */
class InOrder extends BaseSequencer {
  async sort(files) {
    return [...files].sort((one, other) => variantOf(one) - variantOf(other));
  }
}

function toFailure(error) {
  const message = String(error.message ?? error);
  const failure = { message: error.cause?.message ? `${message}\n${error.cause.message}` : message };
  if (error.stack) failure.stack = String(error.stack);
  if (error.diff) failure.diff = String(error.diff);
  // Unlike `stack`, these frames are mapped back to the TypeScript source.
  failure.frames = (error.stacks ?? []).map(({ file, line, column }) => ({ file, line, column }));
  return failure;
}

function toTest(test) {
  const { state, errors = [] } = test.result();
  return { title: test.name, state, failures: errors.map(toFailure), checksPassed: test.meta().checksPassed };
}

function toFile(module) {
  const tests = [...module.children.allTests()];
  const isControl = (test) => test.name === proofOf(secret, "control");
  const isFalsePass = (test) =>
    test.result().state === "passed" && (isControl(test) || test.meta().proof !== proofOf(secret, test.id));
  return {
    variant: variantOf(module),
    tests: tests.filter((test) => !isControl(test)).map(toTest),
    errors: [module, ...module.children.allSuites()].flatMap((suite) => suite.errors()).map(toFailure),
    tampered: tests.some(isFalsePass),
  };
}

/** If this process dies, an empty file tells how far it got. */
function reach(stage) {
  writeFileSync(`${reportFile}.${stage}`, "");
}

const reporter = {
  // The runner's own deadline is for all the variants together.
  onTestModuleQueued(module) {
    if (variantOf(module) !== 0) reach("later");
    // 124, as from timeout(1), tells the runner that the time ran out.
    if (job.variants.length > 1) deadlines.set(module.id, setTimeout(process.exit, timeoutMs, 124));
  },
  onTestModuleCollected: () => reach("first"),
  onTestModuleEnd: (module) => clearTimeout(deadlines.get(module.id)),
  onTestRunEnd(modules, unhandled) {
    const report = JSON.stringify({ files: modules.map(toFile), unhandled: unhandled.map(toFailure) });
    writeFileSync(reportFile, report);
    writeFileSync(`${reportFile}.mac`, createHmac("sha256", job.key).update(report).digest());
    // The runner ends this whole process group, which is quicker than closing each server and worker.
    if (process.platform !== "win32") process.exit(0);
  },
};

const runner = fileURLToPath(new URL("worker.mjs", import.meta.url));
const sequence = { sequencer: InOrder };
const vitest = await createVitest(
  "test",
  { ...settings, config: false, root: vite.root, watch: false, reporters: [reporter], runner, sequence },
  {
    ...vite,
    server: { watch: null },
    plugins: [labUnderTest(), bundledPackages(packages, vite.root)],
    test: { include: ["*/variant.js"], server: { deps: { external: [/\/bundle\/[\w.-]+\.mjs$/] } } },
  },
);

// The code under test can find the report's path, but not the job's key: the pipe is drained before that code starts.
const job = await json(process.stdin);
for (const [index, variant] of job.variants.entries()) {
  // Vitest wants a file for each run. worker.mjs loads the real tests in its place.
  const dir = join(vite.root, String(index));
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, "variant.js"), "");
  writeFileSync(join(dir, "variant.json"), JSON.stringify({ ...variant, secret }));
}
await vitest.start();
await vitest.close();
