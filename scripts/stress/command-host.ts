// The host that command-kills.ts kills: it turns the workspace from old to new and back, without pause.

import { createExecutor } from "@coding-agent/tools";

const [root, stateDir] = process.argv.slice(2) as [string, string];
const script = `
  from=$(cat file-0); to=old; [ $from = new ] || to=new
  rm -r only-$from dist/$from; mkdir dist/$to
  for file in file-* only-$to dist/same dist/$to/{a,b}; do echo $to > $file; done`;
const tools = {
  read_file: "allow",
  write_file: "allow",
  edit_file: "allow",
  delete_file: "allow",
  run_shell: "allow",
} as const;
const executor = await createExecutor({ root, stateDir, policy: { version: 1, tools } });
console.log("ready");
for (;;) {
  const { text } = await executor.execute({ tool: "run_shell", input: { script } });
  if (!text.includes("changeId")) throw new Error(text);
}
