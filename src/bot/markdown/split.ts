import { findCut, LOOKAHEAD, leastCut } from './cut.ts';
import { closeFence, closesFence, type Fence, MAX_CLOSING_LENGTH, unclosedFence } from './fences.ts';

const MIN_LIMIT = 200;
const MAX_KEPT_INDENT = 64;

/**
 * Splits Markdown into parts of at most `limit` UTF-16 units, each with its code blocks closed.
 * Only the white space at a cut is dropped, and no part is blank.
 * A cut depends on nothing beyond its own part, so as a text grows, all parts but the last stay as they are.
 */
export function splitMarkdown(markdown: string, limit: number): string[] {
  if (limit < MIN_LIMIT) throw new RangeError(`Parts need at least ${MIN_LIMIT} characters of room`);
  const text = markdown.trimEnd();
  const parts: string[] = [];
  let fence: Fence | undefined;
  let at = skipBlank(text, 0);
  while (at < text.length) {
    const ahead = text.slice(at, at + limit + 1);
    const [line = ''] = ahead.split('\n', 1);
    if (fence && closesFence(line, fence)) {
      // The previous part has closed this block already.
      fence = undefined;
      at = skipBlank(text, at + line.length);
      continue;
    }
    const reopening = fence ? `${fence.indent}${fence.marker}${fence.language}\n` : '';
    const length = fits(reopening + ahead, limit) ? ahead.length : measurePart(reopening, ahead, limit);
    const part = reopening + ahead.slice(0, length).trimEnd();
    parts.push(closeFence(part));
    fence = unclosedFence(part);
    at = skipBlank(text, at + length);
  }
  return parts;
}

/** Splits text that has no markup. */
export function splitPlain(plain: string, limit: number): string[] {
  const parts: string[] = [];
  let rest = plain.trim();
  while (rest) {
    const length = rest.length <= limit ? rest.length : findCut(rest, limit);
    parts.push(rest.slice(0, length).trimEnd());
    rest = rest.slice(length).trimStart();
  }
  return parts;
}

/** Room for a closing fence is kept even after the block has closed, so what has overflowed never fits again. */
function fits(text: string, limit: number): boolean {
  return text.length + (/```|~~~/.test(text) ? MAX_CLOSING_LENGTH : 0) <= limit;
}

function measurePart(reopening: string, ahead: string, limit: number): number {
  const room = limit - reopening.length - MAX_CLOSING_LENGTH - LOOKAHEAD;
  const length = findCut(ahead, room);
  const part = reopening + ahead.slice(0, length).trimEnd();
  const lastLine = part.lastIndexOf('\n') + 1;
  const endsOnOpening = unclosedFence(part)?.offset === lastLine;
  const beforeOpening = lastLine - reopening.length;
  return endsOnOpening && beforeOpening >= leastCut(room) ? beforeOpening : length;
}

/** Moves past white space, but not past the indentation of the next line. */
function skipBlank(text: string, from: number): number {
  const visible = /\S/g;
  visible.lastIndex = from;
  const next = visible.exec(text)?.index ?? text.length;
  const lineStart = from + text.slice(from, next).lastIndexOf('\n') + 1;
  return next - lineStart <= MAX_KEPT_INDENT ? lineStart : next;
}
