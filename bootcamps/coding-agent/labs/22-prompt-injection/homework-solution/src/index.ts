export * from "../../solution/src/index.ts";

export function userGave(url: string, typed: readonly string[]): boolean {
  return url !== "" && typed.some((text) => text.split(/\s+/).includes(url));
}

export function showInvisible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (character) => {
    const hex = (character.codePointAt(0) as number).toString(16).toUpperCase();
    return `<U+${hex.padStart(4, "0")}>`;
  });
}
