// Loaded first by Windows Node. It stands in for what Windows has and Wine 8 lacks, so none of this is proven by a run.
import { ChildProcess } from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { Socket } from "node:net";
import { amendStats } from "./fs-binding.ts";
import { standInForJunctions } from "./junctions.ts";
import { standInForTaskkill } from "./taskkill.ts";

// Wine gives a hidden console no title, and Node aborts when it reads none.
process.title = "node";

standInForJunctions(__dirname);
standInForTaskkill(__dirname);
syncBuiltinESMExports();

// Wine gives the time of the last write as the time of birth. Zero is how a disk says that it keeps none.
const BIRTH_TIME = 16;
amendStats("stat", (values) => void values.fill(0, BIRTH_TIME, BIRTH_TIME + 2));

// Wine refuses a keep-alive option, and with it every connection that fetch() makes.
const { connect } = Socket.prototype;
Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
  const keepAlive = Object.getOwnPropertySymbols(this).find(({ description }) => description === "kSetKeepAlive");
  Object.assign(this, keepAlive && { [keepAlive]: false }, { setKeepAlive: () => this });
  return Reflect.apply(connect, this, args);
};

// Marking and MCP clients clear the environment. A script of ours that they start needs these stand-ins all the same.
type Launch = { args: string[]; envPairs: string[] };
const processes = ChildProcess.prototype as unknown as { spawn(launch: Launch): unknown };
const { spawn } = processes;
processes.spawn = function (launch) {
  const isCleared = !launch.envPairs.some((pair) => pair.startsWith("NODE_OPTIONS="));
  if (isCleared && launch.args.some((arg) => /^C:.*(main\.mjs|main\.ts|cli\.js|agent-tools\.js)$/.test(arg)))
    launch.envPairs.push(`NODE_OPTIONS=--require ${__filename.replaceAll("\\", "/")}`);
  return spawn.call(this, launch);
};
