import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeText } from "../../src/lab/files.ts";
import { sourceDir } from "../../src/lab/lab.ts";
import { readStudentCode } from "../../src/lab/student-code.ts";
import { refusedImport } from "../../src/run/import-rules.ts";
import { scanSource } from "../../src/run/imports.ts";
import { makeCheckout } from "../support/checkout.ts";

describe("imports", () => {
  function refusal(code: string, others: Record<string, string> = {}) {
    const { lab } = makeCheckout();
    const lent = 'export { searchFiles } from "@coding-agent/tools";';
    writeText(join(sourceDir(lab, "solution"), "index.ts"), lent);
    return refusedImport(lab, scanSource(new Map(Object.entries({ "index.ts": code, ...others }))).imports);
  }

  test.each([
    'import { readFile as mine } from "@coding-agent/tools";',
    'import * as all from "@coding-agent/tools";',
    'export { readFile as searchFiles } from "@coding-agent/tools";',
    'await import("@coding-agent/tools");',
    'await import("@coding-agent/" + "tools");',
    'import tools = require("@coding-agent/tools");',
    'require("@coding-agent/tools");',
    'import { createRequire } from "node:module";',
    'import "@coding-agent/tools/internal";',
    'import "../node_modules/@coding-agent/tools/src/index.ts";',
    'import "./a/../../../solution/src/index.ts";',
    'import "./%2e%2e/x.ts";',
    'import "/course/solution/src/index.ts";',
    'import.meta.glob("../../solution/src/*");',
    'import { expect } from "vitest";',
  ])("refuses %s", (code) => {
    expect(refusal(`// 你好\n${code}`)?.places).toEqual([{ file: "starter/src/index.ts", line: 2, code }]);
  });

  test.each([
    'import { searchFiles, ToolError, type Entry } from "@coding-agent/tools";',
    'import type * as all from "@coding-agent/tools";',
    'import { z } from "zod"; import fs from "fs"; await import("node:path");',
    '// import "vitest"\nconst text = \'require("vitest")\';',
  ])("allows %s", (code) => {
    expect(refusal(code)).toBeUndefined();
  });

  test.each(["./lib/index.ts", "./lib/index.js", "./lib", "./lib/", "./LIB/index"])("follows %s", (from) => {
    const found = refusal(`import "${from}";`, { "lib/index.ts": 'import "vitest";' });
    expect(found?.places[0].file).toBe("starter/src/lib/index.ts");
  });

  test("passes over a file that nothing imports", () => {
    expect(refusal("", { "mine.test.ts": 'import "vitest";' })).toBeUndefined();
  });
});

describe("a student's files", () => {
  test("read the same with a BOM, CRLF, litter, notes and configuration", () => {
    const { src, edit } = makeCheckout();
    const clean = readStudentCode(src);
    edit("index.ts", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
    for (const name of ["._index.ts", "answer.docx", "package.json", "tsconfig.json", "node_modules/zod/index.js"]) {
      writeText(join(src, name), "\0");
    }
    expect(readStudentCode(src)).toEqual(clean);
  });

  test.each([
    ["GBK", Buffer.from([0x2f, 0x2f, 0xc4, 0xe3, 0xba, 0xc3]), "a.ts is not UTF-8"],
    ["UTF-16", Buffer.from("\ufeff// a", "utf16le"), "a.ts is not UTF-8"],
    ["UTF-16 without a BOM", Buffer.from("// a", "utf16le"), "a.ts is not UTF-8"],
    ["too large", Buffer.alloc(1024 * 1024 + 1, " "), "a.ts takes the source past its limit"],
  ])("are refused by name when %s", (_, bytes, message) => {
    const { src } = makeCheckout();
    writeFileSync(join(src, "a.ts"), bytes);
    expect(() => readStudentCode(src)).toThrow(message);
  });

  test("are not read through a link", () => {
    const { lab, src } = makeCheckout();
    symlinkSync(sourceDir(lab, "solution"), join(src, "answers"), "junction");
    expect(() => readStudentCode(src)).toThrow("answers is a link");
  });
});
