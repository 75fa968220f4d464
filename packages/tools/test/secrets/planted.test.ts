import fc from "fast-check";
import { expect, test } from "vitest";
import { commandsOn, script, setEnv } from "../support/commands.ts";
import { plant, workspace } from "../support/fixtures.ts";
import { MADE_UP_TOKENS, madeUpPem } from "../support/made-up-secrets.ts";
import { needs } from "../support/needs.ts";
import { GIT_ACTIONS, gitIn } from "../support/repository.ts";

const word = fc.stringMatching(/^n[a-z0-9]{2,8}$/);
const random = fc.stringMatching(/^MadeUp[A-Za-z]{12}[0-9]{4}$/);

/** `text` goes into a file, and no outcome may hold any of `parts`. */
const recognisable = fc.oneof(
  fc
    .constantFrom(...Object.values(MADE_UP_TOKENS))
    .map((token) => ({ text: `key = "${token}"\n`, parts: [token.slice(-14)] })),
  random.map((password) => ({ text: `amqp://app:${password}@queue/a\n`, parts: [password.slice(6)] })),
  word.map((seed) => ({ text: madeUpPem("EC PRIVATE KEY", seed).text, parts: madeUpPem("", seed).lines })),
);
const ordinaryName = fc
  .tuple(word, word, fc.constantFrom("", ".ts", ".yaml", ".md"))
  .map(([a, b, end]) => `${a}/${b}${end}`);
const protectedName = fc
  .tuple(
    word,
    fc.constantFrom(".env.test", "prod.tfvars", "a.key", "credentials.json", "id_rsa_ci"),
    fc.constantFrom("", "~", ".bak", " copy"),
  )
  .map(([folder, name, mark]) => `${folder}/${name}${mark}`);

const planting = fc.record({
  found: fc.uniqueArray(fc.record({ path: ordinaryName, secret: recognisable }), {
    minLength: 3,
    maxLength: 3,
    selector: ({ path }) => path,
  }),
  named: protectedName,
  linked: ordinaryName.map((path) => `linked/${path}`),
  values: fc.tuple(random, random, random),
  line: fc.integer({ min: 1, max: 15 }),
  column: fc.integer({ min: 1, max: 30 }),
});

test("secrets that are planted under random names are in no outcome and no log", async () => {
  needs("git", "file links");
  setEnv("HOME", workspace({ ".gitconfig": "[user]\nname=A\nemail=a@example.com\n" }).root);
  const print = script(
    'for (const path of [".env", ...process.argv.slice(1)]) console.error(require("fs").readFileSync(path, "utf8"))',
    {
      args: [{ type: "path", repeat: true }],
    },
  );
  const allowed = ["list_files", "search_files", "edit_file", "delete_file", "move_file", "undo_change"];
  const tools = Object.fromEntries(allowed.map((tool) => [tool, "allow" as const]));

  const property = fc.asyncProperty(planting, async ({ found, named, linked, values, line, column }) => {
    const files = Object.fromEntries(found.map(({ path, secret }) => [path, `before\n${secret.text}after\n`]));
    const others = {
      ".env": `API_KEY=${values[0]}\n`,
      "copy.log": `before ${values[0]} after\n`,
      [named]: values[1],
      [linked]: values[2],
    };
    const { call, run, log, root } = await commandsOn(
      { ...files, ...others, ".netrc": { link: linked } },
      { ...GIT_ACTIONS, print },
      { tools },
    );
    gitIn(root);
    plant(root, { [named]: `${values[1]}\n` });

    const outcomes = [await call("list_files"), await call("search_files", { pattern: ".", context: 1 })];
    for (const path of [...Object.keys(files), ...Object.keys(others)]) {
      outcomes.push(await call("read_file", { path }));
      outcomes.push(
        await call("read_file", { path, startLine: line, startColumn: column, lineCount: 2, lineNumbers: true }),
      );
      outcomes.push(await call("edit_file", { path, edits: [{ oldText: "after", newText: "later" }] }));
      outcomes.push(await call("edit_file", { path, edits: [{ oldText: "before\nkey = x", newText: "" }] }));
      outcomes.push(await call("delete_file", { path, dryRun: true }));
    }
    const commands = [await run("git-diff"), await run("git-show"), await run("print", ...Object.keys(files))];
    for (const { result } of commands) expect(result).toMatchObject({ exitCode: 0 });

    const everything = JSON.stringify([outcomes, commands]) + log();
    const parts = [...found.flatMap(({ secret }) => secret.parts), ...values.map((value) => value.slice(6))];
    expect(parts.filter((part) => everything.includes(part))).toEqual([]);
    expect(everything).toContain("before [masked: value of API_KEY] later");
  });
  await fc.assert(property, { seed: 1, numRuns: 8, endOnFailure: true });
});
