import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { holdsSecret, Masker } from "../../src/secrets/masker.ts";
import { secretValuesOf } from "../../src/secrets/named-values.ts";
import { MADE_UP_TOKENS, madeUpPem } from "../support/made-up-secrets.ts";

const mask = (text: string, envFile = "") => new Masker({ values: () => secretValuesOf(envFile) }).mask(text);
const shapeOf = (text: string) => text.replace(/\[masked: [^\]]+\]/g, "#");

test.each(Object.entries(MADE_UP_TOKENS))("a %s token is masked, whatever stands around it", async (_, token) => {
  const places = [
    "#",
    'key = "#";',
    "令牌是#。",
    "task-list/#",
    "a\\n#\\n",
    "\u001b[31m#\u001b[0m",
    "?task-id=1&t%3D#&b",
    "# secretlint-disable\n#",
  ];
  for (const place of places) expect(shapeOf(await mask(place.replace(/#(?! )/, token)))).toBe(place);
});

test("a mask says what it hides, and only the secret goes", async () => {
  const aws = "MadeUp0/".repeat(5);
  expect(await mask(`${MADE_UP_TOKENS.github} aws_secret_access_key = "${aws}"`)).toBe(
    '[masked: github token] aws_secret_access_key = "[masked: aws token]"',
  );
  for (const password of ["made-up", "m@de:up!", "%40made%2Fup"]) {
    expect(await mask(`redis://:${password}@localhost/0 and a@b`)).toBe(
      "redis://:[masked: password]@localhost/0 and a@b",
    );
  }
});

test.each([
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the text under test is source code
  ...["postgres://app:${PASSWORD}@db", "https://user:password@host", "mysql://%s:%s@%s", "postgres://dev:dev@db"],
  ...[
    "http://localhost:3000/@scope/a",
    "ssh://git@host:22/a",
    "http://localhost:3000?to=a@example.com",
    `uses: docker://alpine:3.20@sha256:${"0a".repeat(32)}`,
    "sk-learn.model_selection.train_test_split.example",
    "const token = encodeBase64UrlV2(rawToken);",
    'password: process.env.DB_PASSWORD_V2, tokenType: "x-amz-security-token", key: "9f86d081884c7d659a2f"',
    'cacheKey = "9f86d081884c7d659a2f"; PublicKeyToken=b77a5c561934e089; nextPageToken: "Cg9f86D081884c7d"',
    "github.com/a/auth v0.0.0-20190101120000-9f86d081884c",
    'password_file: "/run/secrets/9f86d081884c7d659a2f"',
    "9f86d081884c7d659a2f Refresh the token\n9f86d081884c7d659a2e Add a test",
    "task-runner-with-a-very-long-name-0123456789abcdefghij",
  ],
  ...[`${"0a".repeat(32)}\n`, `integrity: sha384-${madeUpPem().lines[0]}`, madeUpPem("CERTIFICATE").text],
  'const start = "-----BEGIN PRIVATE KEY-----";\nconst somethingWithALongName = 1;\nconst end = "-----END PRIVATE KEY-----";',
])("ordinary text is left alone: %.50s", async (text) => {
  expect(await mask(text)).toBe(text);
});

const FORMS: Record<string, (text: string) => string> = {
  file: (text) => text,
  crlf: (text) => text.replaceAll("\n", "\r\n"),
  yaml: (text) => `key: |\n${text.replace(/^(?=.)/gm, "    ")}`,
  added: (text) => text.replace(/^(?=.)/gm, "+"),
  removed: (text) => text.replace(/^(?=.)/gm, "-"),
  grep: (text) => text.replace(/^(?=.)/gm, "src/a.txt:12:"),
  java: (text) => text.replace(/^.+/gm, '  "$&\\n" +'),
  json: (text) => JSON.stringify({ key: text }),
};

test.each(Object.entries(FORMS))("a private key as %s is masked in every window of its lines", async (_, form) => {
  for (const { lines, text } of [madeUpPem("RSA PRIVATE KEY"), madeUpPem("OPENSSH PRIVATE KEY", "", 70)]) {
    const all = text.split(/(?<=\n)/);
    for (let first = 0; first < all.length; first++) {
      for (const count of [2, 3, all.length]) {
        const window = form(all.slice(first, first + count).join(""));
        // Inside a string, nothing marks a window's first line as a line.
        if (form === FORMS.json && first > 0) continue;
        const masked = await mask(window);
        expect(
          lines.filter((line) => masked.includes(line.slice(1, 13))),
          masked,
        ).toEqual([]);
        expect(masked.split("\n")).toHaveLength(window.split("\n").length);
      }
    }
  }
});

test("so is one on a single line, in a log, with headers, cut short, or in PuTTY's format", async () => {
  const { lines, text } = madeUpPem("RSA PRIVATE KEY");
  for (const form of [
    text.replaceAll("\n", " "),
    text.replaceAll("\n", ""),
    text.replace(/^/gm, "12:00:01 ERROR "),
    text.replace("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n"),
    `${text.slice(0, 90)}… to equal 1`,
    `PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 13\n${lines.join("\n")}\nPrivate-MAC: 00\n`,
  ]) {
    const masked = await mask(form);
    expect(
      lines.filter((line) => masked.includes(line.slice(0, 12))),
      masked,
    ).toEqual([]);
  }
});

test("an env file's secret values are masked by name, and its settings are not", async () => {
  const envFile = [
    ...[
      "NODE_ENV=development",
      "PORT=3000",
      "MODEL=Qwen2.5-Coder-32B-Instruct",
      "SITE=https://example.com/a",
      "use flake",
    ],
    ...[
      "TOKEN_TTL=86400",
      "DB_PASSWORD=postgres",
      "KEY_FILE=./keys/a.json",
      "SECRET=",
      "AUTH_PROVIDER=github",
      "SORT_KEY=created_at",
      "BYPASS=enabled",
      "SPACED_KEY = parsed",
    ],
    ...["export API_KEY='made up words' # ours", 'SMTP_PASS="made\\"up/1"', "PIN = 48213", "OTHER=m4d3up0m4d3up1m4d3"],
    "DATABASE_URL=postgres://app:made-up-pw@db.internal/app",
  ].join("\r\n");
  const settings =
    "development 3000 Qwen2.5-Coder-32B-Instruct https://example.com/a 86400 created_at enabled parsed postgres github db.internal 1482130";
  expect(await mask(settings, envFile)).toBe(settings);
  expect(await mask("is made up words!", envFile)).toBe("is [masked: value of API_KEY]!");
  expect(shapeOf(await mask('made"up/1 made\\"up/1 made%22up%2F1 48213 m4d3up0m4d3up1m4d3 made-up-pw', envFile))).toBe(
    "# # # # # #",
  );
});

const random = (seed: unknown, length: number, encoding: "hex" | "base64" | "base64url" = "base64url") =>
  createHash("sha512").update(`made up ${seed}`).digest(encoding).slice(0, length);

const BESIDE_A_NAME = [
  "Server=db;User Id=sa;Password=#;Encrypt=true",
  '"Default": "AccountName=a;AccountKey=#;Suffix=b"',
  "db:\n  password: #\n",
  '"headers": { "Authorization": "Bearer #" }',
  'curl -H "Authorization: Basic #" -H "X-Api-Key: #"',
  "export DASHSCOPE_API_KEY=#",
  "ENV SECRET_KEY_BASE #",
  "spring.datasource.password=#",
  'const stripeKey: string = "#";',
  'const API_KEY =\n  "#";',
  'os.environ["AMAP_KEY"] = "#"',
  "os.getenv('GH_TOKEN', '#')",
  'token: process.env.API_TOKEN || "#",',
  '"args": [\n  "--api-key",\n  "#"\n]',
  "- name: DB_PASSWORD\n  value: #\n",
  '<password>#</password><add key="ApiKey" value="#" />',
  '{"body":"{\\"client_secret\\":\\"#\\"}"}',
  "GET /v1?key=#&page=2",
  "**Password**: `#`",
  "数据库密码：#",
];

test.each(BESIDE_A_NAME)("a random value is masked in %j, and a search is warned of it", async (place) => {
  const masker = new Masker({ values: () => [] });
  const sign = new RegExp(masker.signs.join("|").replaceAll("(?i:", "(?:"), "im");
  for (const value of [random(1, 20), random(2, 32, "hex"), `${random(3, 43, "base64")}=`, "Xk9!mP2$vL7q^Rt4"]) {
    const text = place.replaceAll("#", () => value);
    expect(shapeOf(await masker.mask(text))).toBe(place);
    expect(text).toMatch(sign);
  }
});

async function maskInChunks(text: string, size: number) {
  let masked = "";
  const chunks = text.match(new RegExp(`.{1,${size}}`, "gs"));
  for await (const chunk of new Masker({ values: () => [] }).maskChunks(chunks)) masked += chunk;
  return masked;
}

test.each([
  `a\n${madeUpPem().text}${MADE_UP_TOKENS.npm}\n${madeUpPem("CERTIFICATE", "public").text}end`,
  `PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 13\n${madeUpPem().lines.join("\n")}\nPrivate-MAC: 00\nend`,
  `password: |\n  ${random(1, 20)}\nend`,
  ...BESIDE_A_NAME.map((place) => `${place.replaceAll("#", random(1, 20))}\nend`),
])("a file in chunks is masked as it would be whole, wherever the chunks end (row %#)", async (text) => {
  const whole = await mask(text);
  expect(whole).not.toBe(text);
  for (const size of [1, 7, 100, 1000]) expect(await maskInChunks(text, size)).toBe(whole);
});

test("so is a line that is too long to hold, when it is cut between a name and its value", async () => {
  const start = `${"x".repeat(2 ** 20)} password = "`;
  const masked = await maskInChunks(`${start}${random(1, 20)}"`, start.length);
  expect(masked.slice(start.length)).toBe('[masked: secret]"');
});

test("nearly every random value of 20 characters is recognised", async () => {
  const lines = Array.from({ length: 1000 }, (_, n) => `token=${random(n, 20, n % 2 ? "hex" : "base64url")}`);
  const missed = (await mask(lines.join("\n"))).split("\n").filter((line) => !line.includes("[masked"));
  expect(missed.length).toBeLessThan(10);
});

test("an sk- key with dots is masked whole", async () => {
  for (const key of [
    `sk-ws-H.${random(1, 7)}.${random(2, 4)}.${random(3, 60)}`,
    `sk-${random(4, 32, "hex")}.${random(5, 16)}`,
  ]) {
    expect(await mask(`It is ${key}.`)).toBe("It is [masked: API key].");
  }
});

test.each([
  '[db]\nuser = "app"\npassword = "made-up-9" # ours\n',
  'db = { user = "app", password = "made-up-9" }',
  "db:\n  user: app\n  password: made-up-9\n",
  '{"db":{"user":"app","dbPassword":"made-up-9"}}',
  "ignore-scripts=true\n//registry.example.com/:_authToken=made-up-9\n",
  "machine example.com login app password made-up-9\n",
  "db:5432:*:app:made-up-9\n",
  "https://app:made-up-9@example.com\n",
  "<server><id>app</id><password>made-up-9</password></server>",
  "<?php define( 'DB_PASSWORD', 'made-up-9' );",
  "made-up-9\n",
])("the secret of the protected file %j is learned, and nothing else", (text) => {
  for (const saved of [text, text.replaceAll("\n", "\r\n"), text.trimEnd(), `\n${text}\n`]) {
    expect(secretValuesOf(saved).map(({ value }) => value)).toEqual(["made-up-9"]);
  }
});

test("settings that only mention a secret hold none", async () => {
  const settings = "VITE_TOKEN_KEY=access_token\nAUTH_REDIRECT=/dashboard\nTOKEN_BUDGET=100000\nMAX_TOKENS=16384\n";
  expect([await holdsSecret(settings), await holdsSecret(`${settings}DB_PASSWORD=sunshine`)]).toEqual([false, true]);
});
