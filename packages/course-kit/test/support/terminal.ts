import { once } from "node:events";
import { PassThrough } from "node:stream";

export interface StartOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

/** Calls an entry point in this process, with a terminal of its own. */
export function startInProcess(main, root: string, args: string[], { env, cwd = root }: StartOptions = {}) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const variables = { ...process.env, LC_ALL: "C", npm_config_user_agent: undefined, npm_execpath: undefined, ...env };
  const exited = main(root, { args, cwd, env: variables, stdin, stdout, stderr }).then(async (code: number) => {
    await Promise.all([stdout, stderr].map((stream) => once(stream.end(), "end")));
    return code;
  });
  return { stdin, ...follow(stdout, stderr, exited) };
}

/** Collects what a command prints. */
export function follow(stdout, stderr, exited: Promise<number>) {
  const printed = { output: "", stdout: "", stderr: "" };
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      printed.output += text;
      printed[name] += text;
    });
  }
  const ended = exited.then((code) => ({ code, ...printed }));
  let read = 0;
  /** Waits for `text` in what has been printed since the last text that was waited for. */
  const shows = async (text: string) => {
    while (!printed.output.includes(text, read)) {
      const more = await Promise.race([once(stdout, "data"), ended.then(() => undefined)]);
      if (!more && !printed.output.includes(text, read)) {
        throw new Error(`Ended without printing "${text}":\n${printed.output}`);
      }
    }
    read = printed.output.indexOf(text, read) + text.length;
  };
  return { ended, shows };
}
