// pnpm site, pnpm site:build: reads the options, builds the site and serves it.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { isEdition } from "../packages/course-kit/src/lab/edition.ts";
import { CourseError } from "../packages/course-kit/src/lab/files.ts";
import { type BuildOptions, buildSite, loadGenerator } from "./build.ts";
import { repositoryOf } from "./repository.ts";

const USAGE = "Usage: pnpm site:build [--base PATH] [--repository URL] [--out DIR]. pnpm site also takes [--port N].";

const root = fileURLToPath(new URL("..", import.meta.url));

function readOptions(): BuildOptions & { serve: boolean; port: number } {
  const text = { type: "string" } as const;
  const options = { serve: { type: "boolean" }, base: text, port: text, repository: text, out: text } as const;
  let values: { serve?: boolean; base?: string; port?: string; repository?: string; out?: string };
  try {
    ({ values } = parseArgs({ options }));
  } catch (error) {
    throw new CourseError(`${(error as Error).message}\n${USAGE}`);
  }
  const { serve = false, base = "", port = "4173", out } = values;
  const names = base.split("/").filter(Boolean);
  if (!names.every((name) => /^[\w~-][\w.~-]*$/.test(name)))
    throw new CourseError(`--base takes a path of letters, digits and -._~, such as course/2027. It was: ${base}`);
  if (!/^\d+$/.test(port) || Number(port) > 65535)
    throw new CourseError(`--port takes a number up to 65535. It was: ${port}`);
  const outDir = out === undefined ? join(root, "site", "dist") : resolve(process.env.INIT_CWD ?? "", out);
  // The build empties the folder first.
  if (out !== undefined && existsSync(outDir) && !(statSync(outDir).isDirectory() && readdirSync(outDir).length === 0))
    throw new CourseError(`--out takes a new or empty folder. It was: ${outDir}`);
  const repository = repositoryOf(root, values.repository);
  return { root, outDir, repository, serve, base: ["", ...names, ""].join("/"), port: Number(port) };
}

async function main(): Promise<void> {
  const options = readOptions();
  const { outDir, repository, serve, base, port } = options;
  console.log(`Wrote ${await buildSite(options)} pages in each language to ${outDir}`);
  if (repository) console.log(`Its front page sends readers to ${repository} for the code.`);
  else console.log("Its front page cannot say where the code is. Before you host it, add --repository URL.");
  if (!isEdition(root))
    console.log("It shows homework solutions. For students, build it in the edition that `pnpm lab publish` writes.");
  if (serve) listen((await loadGenerator()).sirv(outDir, { dev: true, onNoMatch: notFound(outDir) }), base, port);
}

function notFound(outDir: string): RequestListener {
  const page = readFileSync(join(outDir, "404.html"));
  return (_, response) => response.writeHead(404, { "content-type": "text/html; charset=utf-8" }).end(page);
}

function listen(sendFile: RequestListener, base: string, port: number): void {
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(base)) return void response.writeHead(302, { location: base }).end();
    request.url = request.url.slice(base.length - 1);
    sendFile(request, response);
  });
  server.on("error", (error) => {
    console.error(`${error.message}. Choose another port with --port.`);
    process.exitCode = 1;
  });
  server.listen(port, "127.0.0.1", () => {
    const url = `http://127.0.0.1:${(server.address() as { port: number }).port}${base}`;
    console.log(`English: ${url}\n中文:    ${url}zh/\nCtrl-C stops it. 按 Ctrl-C 停止。`);
  });
}

try {
  await main();
} catch (error) {
  if (!(error instanceof CourseError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
