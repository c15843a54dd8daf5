import { closesFence, type Fence, openingFence } from '../markdown/fences.ts';
import { findIndentedCode, type IndentedCode } from '../markdown/indented.ts';
import { findFormula } from './delimiters.ts';

export interface Formula {
  kind: 'formula';
  raw: string;
  tex: string;
  isDisplay: boolean;
  /** What stands before it on its line. */
  lead: string;
}

/** `unfinished` comes last, and only while the text is still being written. */
export type Piece =
  | Formula
  | ({ kind: 'indented' } & IndentedCode)
  | { kind: 'text' | 'code' | 'fenced' | 'unfinished'; raw: string };

const MAX_LINE = 2000;

/**
 * Tells formulas from code and prose. The pieces add up to the text.
 * Unless `isWhole`, it stops at what more text could change, so the pieces before that stand.
 */
export function scan(text: string, isWhole = true): Piece[] {
  const pieces: Piece[] = [];
  const marks = /https?:\/\/[^\s)>`\\]*|`+|~+|\$+|\\.|^[ \t]/gms;
  const indented = findIndentedCode(text);
  let done = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const block = indented.get(mark.index);
    const piece = block
      ? indentedAt(text, mark.index, block, isWhole)
      : pieceAt(text, mark.index, mark[0], isWhole);
    if (!piece) continue;
    if (mark.index > done) pieces.push({ kind: 'text', raw: text.slice(done, mark.index) });
    pieces.push(piece);
    done = marks.lastIndex = mark.index + piece.raw.length;
  }
  const rest = text.slice(done);
  const endsInEscape = !isWhole && rest.replace(/\\./gs, '').endsWith('\\');
  if (endsInEscape) pieces.push({ kind: 'text', raw: rest.slice(0, -1) }, { kind: 'unfinished', raw: '\\' });
  else pieces.push({ kind: 'text', raw: rest });
  return pieces.filter(({ raw }) => raw);
}

/** Models also indent an equation to set it off. */
function indentedAt(text: string, at: number, block: IndentedCode, isWhole: boolean): Piece | undefined {
  const start = at + block.raw.search(/\S/);
  const found = /^\s*(?:\$\$|\$$|\\)/.test(block.raw) ? findFormula(text, start, isWhole) : 'none';
  const mayBeFence = !isWhole && /^[`~]+$/.test(text.slice(start));
  if (found === 'undecided' || mayBeFence) return { kind: 'unfinished', raw: text.slice(at) };
  return found !== 'none' && found.isDisplay ? undefined : { kind: 'indented', ...block };
}

function pieceAt(text: string, at: number, mark: string, isWhole: boolean): Piece | undefined {
  if (/^[h \t]/.test(mark)) return undefined;
  const unfinished: Piece = { kind: 'unfinished', raw: text.slice(at) };
  if (/^[`~]/.test(mark)) {
    const code = codeAt(text, at, mark, isWhole);
    return code === 'undecided' ? unfinished : code;
  }
  const found = findFormula(text, at, isWhole);
  if (typeof found === 'string') return found === 'undecided' ? unfinished : undefined;
  const lead = leadOf(text, at);
  const tex = /^\s*>/.test(lead) ? found.tex.replace(/^[ \t]*(?:> ?)+/gm, '') : found.tex;
  return { kind: 'formula', ...found, tex, lead };
}

function codeAt(text: string, at: number, run: string, isWhole: boolean): Piece | 'undecided' | undefined {
  if (!isWhole && at + run.length === text.length) return 'undecided';
  const ahead = text.slice(at, at + MAX_LINE);
  const [line = ''] = ahead.split('\n', 1);
  const mayGoOn = (stretch: string) => !isWhole && at + stretch.length === text.length;
  const lead = leadOf(text, at);
  const fence = run.length >= 3 && !/[`~]/.test(lead) ? openingFence(lead + line) : undefined;
  if (fence) return mayGoOn(line) ? 'undecided' : { kind: 'fenced', raw: fencedBlock(text, at, fence) };
  if (run.startsWith('~')) return undefined;

  // A longer run may be a fence inside a quotation, which goes over several lines.
  const [stretch = ''] = run.length < 3 ? [line] : ahead.split(/\n[ \t\r]*\n/, 1);
  const closer = [...stretch.matchAll(/`+/g)].find((other) => other.index > 0 && other[0] === run);
  const raw = closer && stretch.slice(0, closer.index + run.length);
  if (mayGoOn(raw ?? stretch)) return 'undecided';
  return raw ? { kind: 'code', raw } : undefined;
}

function fencedBlock(text: string, at: number, fence: Fence): string {
  const lines = /\n([^\n]*)/g;
  lines.lastIndex = at;
  for (const line of text.matchAll(lines)) {
    if (closesFence(line[1] ?? '', fence)) return text.slice(at, line.index + line[0].length);
  }
  return text.slice(at);
}

function leadOf(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - MAX_LINE), at);
  return before.slice(before.lastIndexOf('\n') + 1);
}
