#!/usr/bin/env node
// Starts the bundled command. It is committed, so that the command can be linked before dist/ is built.
// It is CommonJS, because Node starts its loader for ES modules more slowly than it runs a whole request.

const fs = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");

// The MCP library is half of the code, so only one of the two bundles has it.
const isServer = process.argv.includes("mcp");
const bundle = join(__dirname, "..", "dist", "command", isServer ? "mcp.js" : "main.js");
const source = fs.readFileSync(bundle, "latin1");

// Compiling takes longer than running, so V8's compiled code is saved for the next run. It is executable, so it lies
// beside the bundle: whoever can write there can already change the code. The bundle ends with its own hash.
const kind = process.argv.some((argument) => /^(?:\{|-$)/.test(argument)) ? "request" : "other";
const cacheFile = `${bundle}.${source.slice(-16)}.${process.versions.v8}.${process.arch}.${kind}.cache`;

function quietly(work) {
  try {
    return work();
  } catch {
    // With no cache, or a read-only installation, the command only starts more slowly.
  }
}

const cachedData = quietly(() => fs.readFileSync(cacheFile));
const script = new Script(source, { filename: bundle, cachedData });
let needsSaving = !cachedData || script.cachedDataRejected;

function saveCache() {
  if (!needsSaving) return;
  needsSaving = false;
  const temporary = `${cacheFile}.${process.pid}`;
  quietly(() => {
    fs.accessSync(join(bundle, ".."), fs.constants.W_OK);
    fs.writeFileSync(temporary, script.createCachedData(), { flag: "wx", mode: 0o644, flush: true });
    fs.renameSync(temporary, cacheFile);
  });
  quietly(() => fs.rmSync(temporary, { force: true }));
}

// A run that failed has compiled too little to be worth keeping.
process.once("exit", (code) => code === 0 && saveCache());
// A client may kill its server rather than let it exit.
if (needsSaving && isServer) setTimeout(saveCache, 1_000).unref();
script.runInThisContext()(require, pathToFileURL(bundle).href);
