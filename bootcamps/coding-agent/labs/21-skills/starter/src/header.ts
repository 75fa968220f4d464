import { parse } from "yaml";
import { BAD_HEADER } from "./refusals.ts";

/**
 * The fields of a header, which is given without its --- lines. Throws BAD_HEADER.
 * 解析头部的各个字段，传入的文本不含两行 ---。格式有误时抛出 BAD_HEADER。
 */
export function readHeader(yaml: string): Record<string, unknown> {
  try {
    // The failsafe schema keeps `name: 2048` a string. failsafe 模式下，`name: 2048` 仍是字符串。
    const fields = parse(yaml, { schema: "failsafe", logLevel: "error" }) ?? {};
    if (typeof fields === "object" && !Array.isArray(fields)) return fields;
  } catch (cause) {
    throw new Error(BAD_HEADER, { cause });
  }
  throw new Error(BAD_HEADER);
}

/** The names in an `allowed-tools` field, which may be missing. `allowed-tools` 字段里的各个名字；这个字段可以没有。 */
export function toolNames(field: unknown): string[] {
  return String(field ?? "").match(/[^\s,(]+(\([^)]*\))?/g) ?? [];
}
