// Finds a model that llama.cpp can load. A model that is published only as safetensors is converted by Ollama.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { freePort, run, serve } from "./programs.ts";

const MODELS = fileURLToPath(new URL("../../.on-demand/models", import.meta.url));
const HUB_NAME = /^[\w][\w.-]*\/[\w][\w.-]*(:\w+)?$/;

/** llama-server's arguments for a GGUF file, a folder, or a name on the model hub. `path` is `source` made absolute. */
export async function weightsOf(source: string, path: string): Promise<string[]> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isFile()) return ["--model", path];
  if (!found && !HUB_NAME.test(source)) throw new Error(`${source} is no file, no folder and no name on the model hub`);
  if (!found && /gguf/i.test(source)) return ["--hf-repo", source];

  const folder = found ? path : join(MODELS, basename(source));
  const converted = join(MODELS, `${basename(folder)}-q8_0.gguf`);
  if (!found && existsSync(converted)) return ["--model", converted];
  if (!found)
    await run("hf", ["download", source, "--include", "*.json", "--include", "*.safetensors", "--local-dir", folder]);
  const gguf = readdirSync(folder).filter((name) => name.endsWith(".gguf"));
  if (gguf.length > 1) throw new Error(`${folder} holds several models. Name one of them: ${gguf.join(", ")}`);
  if (gguf[0]) return ["--model", join(folder, gguf[0])];
  await convert(folder, converted);
  return ["--model", converted];
}

/** Uses an Ollama server of our own, so that the user's models are left alone. */
async function convert(folder: string, target: string): Promise<void> {
  const home = `${target}.work`;
  rmSync(home, { recursive: true, force: true });
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "Modelfile"), `FROM "${folder}"\n`);
  const host = `127.0.0.1:${await freePort()}`;
  const env = { HOME: home, OLLAMA_HOST: host, OLLAMA_MODELS: home, OLLAMA_NO_CLOUD: "1" };
  const stop = await serve("ollama", ["serve"], { env, url: `http://${host}`, log: join(home, "log") });
  try {
    await run("ollama", ["create", "model", "--quantize", "q8_0", "--file", join(home, "Modelfile")], env);
    const shown = await (await fetch(`http://${host}/api/show`, { method: "POST", body: '{"model":"model"}' })).json();
    const blob = /^FROM (.+)$/m.exec((shown as { modelfile: string }).modelfile)?.[1];
    if (!blob) throw new Error("Ollama did not say where it put the model");
    renameSync(blob, target);
  } finally {
    await stop();
  }
  rmSync(home, { recursive: true, force: true });
}
