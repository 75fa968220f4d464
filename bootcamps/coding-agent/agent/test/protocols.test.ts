import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { EDITS_FREELY, project } from "../../../../packages/agent/test/support/run.ts";
import { serve } from "../../../../packages/agent/test/support/wire.ts";
import { passing } from "./support/labs.ts";

const host = () => passing(["01", "03", "04", "05", "16"]);

test("over another protocol, --mine says that lab 03 does not apply, and uses the others", async () => {
  const model = await serve("anthropic", { status: 529 }, { calls: [["a", "list_folder", "{}"]] }, { say: "Done." });
  const { code, screen } = await project().run(["--mine", "go"], model.env, host());
  expect(screen).toMatch(/Protocol: anthropic. Every lab applies but 03[\s\S]*03 .*product\n04 .*yours/);
  expect([code, screen.split("Your code that ran:")[1].match(/\d\d(?= )/g)]).toEqual([0, ["01", "04", "05"]]);
});

test("with lab 03's reader, the write of a reply that ended in an error does not run", async () => {
  const failed = { calls: [["a", "write_file", '{"path":"new.txt","content":""}']], finish: "error" };
  const model = await serve("chat", failed, { say: "Done." });
  const { run, session } = project({}, EDITS_FREELY);
  const { screen } = await run(["--mine", "go"], model.env, host());
  expect(screen).toMatch(/Every lab applies\.[\s\S]*finish_reason error[\s\S]*Done\.[\s\S]*03 readReply ×2/);
  expect(existsSync(session("copy", "new.txt"))).toBe(false);
});

test("with lab 16's compaction, a second task is kept word for word", async () => {
  const read = (n: number) => ({ calls: [[`c${n}`, "read_file", `{"path":"big.txt","startLine":${n}}`]] });
  const moves = [{ say: "First done." }, ...[1, 2, 3, 4, 5, 6, 7, 8].map(read), { say: "Second done." }];
  const model = await serve("chat", ({ tools }) => (tools ? moves.shift() : { say: "A summary." }));
  const { run } = project({ "big.txt": "some words here\n".repeat(400) }, EDITS_FREELY);
  const env = { ...model.env, AGENT_CONTEXT_TOKENS: "12000" };
  await run(["--mine", "the first task"], env, host());
  expect((await run(["--resume", "the second task"], env, host())).screen).toMatch(/16 compact ×\d/);
  const contents = model.requests.at(-1).messages.map(({ content }) => content);
  expect(contents.slice(1, 4)).toEqual(["the first task", expect.stringContaining("A summary."), "the second task"]);
});
