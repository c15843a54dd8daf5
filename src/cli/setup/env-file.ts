import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'dotenv';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, UserError } from '../../core/errors.ts';
import { decode, readEnvBytes } from '../settings.ts';

type Changes = Record<string, string | null>;

const SPACE = String.raw`[^\S\r\n]`;
const QUOTES = ["'", '"', '`'];
const QUOTED = QUOTES.map((mark) => String.raw`${mark}(?:\\${mark}|[^${mark}])*${mark}`).join('|');
/** An entry as dotenv reads it: indent, lead, name, value, comment. A quoted value may run over several lines. */
const ENTRY = new RegExp(
  String.raw`^(${SPACE}*)((?:export${SPACE}+)?([\w.-]+)(?:${SPACE}*=|:${SPACE}))(?:${SPACE}*(?:${QUOTED})|[^#\r\n]*?)(${SPACE}*(?:#.*)?)$`,
  'gm',
);

function spell(value: string): string {
  if (/^[\w@%+=:,./-]*$/.test(value)) return value;
  const quoted = QUOTES.map((mark) => mark + value + mark);
  return quoted.find((spelling) => parse(`A=${spelling}`).A === value) ?? value;
}

/** Sets each value in its place, or at the end. One that is switched off stays as a comment. */
export function rewrite(text: string, changes: Changes): string {
  const missing = new Map(Object.entries(changes));
  const edited = text.replace(ENTRY, (entry, indent: string, lead: string, name: string, comment: string) => {
    if (!Object.hasOwn(changes, name)) return entry;
    missing.delete(name);
    const value = changes[name];
    if (typeof value === 'string') return indent + lead + spell(value) + comment.replace(/^#/, ' #');
    return `${indent}# ${entry.slice(indent.length).replace(/\r\n?|\n/g, '$&# ')}`;
  });
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const added = [...missing].flatMap(([name, value]) =>
    value === null ? [] : `${name}=${spell(value)}${newline}`,
  );
  const isMidLine = added.length > 0 && /[^\r\n\ufeff]$/.test(edited);
  return edited + (isMidLine ? newline : '') + added.join('');
}

/** Replaces the file in one step, readable by its owner alone. */
export function updateEnvFile(path: string, changes: Changes): void {
  const { text, encode } = decode(readEnvBytes(path));
  const bytes = encode(rewrite(text, changes));
  const wanted = Object.entries({ ...parse(text), ...changes }).filter(([, value]) => value !== null);
  // A stray quotation mark can make one entry swallow another.
  if (!isDeepStrictEqual(parse(decode(bytes).text), Object.fromEntries(wanted))) {
    const names = Object.keys(changes).join(', ');
    throw new UserError(
      `Cannot set ${names} in ${path} without changing the rest. Check its quotation marks.`,
    );
  }
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(path, bytes, { mode: 0o600 });
  } catch (error) {
    throw new UserError(
      `Cannot write ${path} (${messageOf(error)}). Make its folder writable, and try again.`,
    );
  }
}
