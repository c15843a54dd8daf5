/** PostgreSQL refuses U+0000 and halves of surrogate pairs, so outside text passes through here first. */
export function storable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}

/** At most `limit` UTF-16 units, ending in an ellipsis if cut, and never in half an emoji. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, Math.max(0, limit - 1)).replace(/[\uD800-\uDBFF]$/, '');
  return `${head.trimEnd()}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** The start of an indent that would open a code block, in which the escapes would show. */
const CODE_INDENT = /(^\n?|(?:^|\n)[ \t\r]*\n)(?= {4}| {0,3}\t)[ \t](?=[ \t]*\S)/g;

/**
 * Makes text that came from a user or a source show literally inside Markdown, and never as mathematics.
 * `\[…\]` is also TeX for an equation, so the signs that would make it one are escaped there.
 * A space after `\[` would too, so such a bracket stays bare, and with it a partner that can start no link.
 */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/[\\`*_~|\]<>$]|\[(?!\s+[^\s\]])/g, '\\$&')
    .replace(/(\[\s+(?!\\\])[^\s[\]][^[\]]*)\\\](?![(:])/g, '$1]')
    .replace(/\\\[(?:[^\\]|\\[^\]])*/g, (bracketed) => bracketed.replace(/[=^]/g, '\\$&'))
    .replace(/^([ \t]*)([#+=-])/gm, '$1\\$2')
    .replace(/^([ \t]*\d+)([.)])(?=\s|$)/gm, '$1\\$2')
    .replace(CODE_INDENT, '$1\u00a0');
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Someone's literal words as a Markdown quotation. */
export function blockQuote(text: string): string {
  return `> ${escapeMarkdown(oneLine(text))}`;
}
