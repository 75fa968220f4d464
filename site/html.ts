// Puts text into HTML.

/** Line breaks are escaped too, since a blank line would end a block of HTML in Markdown. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}
