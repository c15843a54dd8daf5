export interface Fence {
  indent: string;
  /** Three or more backticks or tildes. */
  marker: string;
  language: string;
  /** Where its opening line starts. */
  offset: number;
}

// Each piece is bounded, so that closing and reopening a block takes a known amount of room.
const OPENING =
  /^([ \t]{0,12}(?:[-*+] |\d{1,2}[.)] )?)(`{3,16}(?=[^`]*$)|~{3,16}(?!~))[ \t]*([\w+#.-]{0,24})/;

/** The most that `closeFence` adds. */
export const MAX_CLOSING_LENGTH = 33;

export function openingFence(line: string, offset = 0): Fence | undefined {
  const [, lead = '', marker, language = ''] = OPENING.exec(line) ?? [];
  return marker ? { indent: lead.replace(/\S/g, ' '), marker, language, offset } : undefined;
}

export function closesFence(line: string, fence: Fence): boolean {
  const [, indent = '', marker = ''] = /^([ \t]*)(`+|~+)\s*$/.exec(line) ?? [];
  return marker.startsWith(fence.marker) && indent.length <= fence.indent.length + 3;
}

/** The code block that is still open at the end of `text`. */
export function unclosedFence(text: string): Fence | undefined {
  let open: Fence | undefined;
  let offset = 0;
  for (const line of text.split('\n')) {
    if (!open) open = openingFence(line, offset);
    else if (closesFence(line, open)) open = undefined;
    offset += line.length + 1;
  }
  return open;
}

/** Closes a code block that was left open, as in a reply that is still being written. */
export function closeFence(text: string): string {
  const open = unclosedFence(text);
  return open ? `${text}\n${open.indent}${open.marker}` : text;
}
