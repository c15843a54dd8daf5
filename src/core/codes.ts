import { randomInt } from 'node:crypto';

/** Without the letters and digits that look alike. */
const ALPHABET = 'ABCDEFGHJKMNPQRSTUVWXYZ23456789';

/** A secret that a person can retype, such as `K7QM-4XPD`. */
export function newCode(): string {
  return asCode(Array.from({ length: 8 }, () => ALPHABET[randomInt(ALPHABET.length)]).join(''));
}

/** What was typed or pasted, spelt as `newCode` spells it. */
export function asCode(typed: string): string {
  return typed
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/^.{4}/, '$&-');
}

/** What looks like a code in a text, if anything does. */
export function findCode(text: string): string | undefined {
  const [found] = /\b[a-z\d]{4}-[a-z\d]{4}\b|^\W*[a-z\d]{4} ?[a-z\d]{4}\W*$/i.exec(text) ?? [];
  return found && asCode(found);
}
