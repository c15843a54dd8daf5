import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeMarkdown, oneLine } from '../../core/text.ts';
import { inColour, plain, renderMarkdown } from './markdown.ts';
import { commandFor, renderCard } from './render.ts';
import { wrapLines } from './wrap.ts';

test('a user’s text shows as it was written', () => {
  const markup = fc.string({
    unit: fc.constantFrom(...'ab1 .*_`~#>[]()<\\|-+&;:!', 'http://x.org/', '&amp;'),
  });
  const property = fc.property(markup.map(oneLine), (text) => {
    expect(renderMarkdown(escapeMarkdown(text), plain)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('nothing in a card can send control codes to the terminal', () => {
  const text = 'a\x1b]0;title\x07\x9b2Jb';
  const card = { title: text, url: text, body: text, note: text, fields: [{ name: text, value: text }] };
  expect(renderCard(card, plain)).not.toMatch(/(?!\n)\p{Cc}/u);
});

test.each([
  ["I haven't read it yet", '/i-havent-read-it-yet'],
  ['2. Attention is all…', '/2'],
])('the button “%s” is typed as %s', (label, typed) => {
  expect(commandFor(label)).toBe(typed);
});

test.each([plain, inColour])('a wrapped quotation keeps its bar, and a list its indent', (paint) => {
  const wrapped = wrapLines(renderMarkdown('> one two three four\n\n- five six seven', paint), 14);
  expect(stripVTControlCharacters(wrapped)).toBe('│ one two\n│ three four\n\n• five six\n  seven');
});
