// Keeps text that a student wrote from steering the terminal.

/** Text that may quote a student's code, with control characters shown and not obeyed. */
export function escapeControls(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, escaped);
}

/** As `escapeControls`, for a name or a table cell, where a line break could pass for another row. */
export function oneLine(text: string): string {
  return escapeControls(text).replace(/[\n\t]/g, escaped);
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
