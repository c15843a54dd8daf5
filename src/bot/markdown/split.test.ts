import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { GRAPHEMES, markdown, noise } from '../../../test/stand-ins/discord/cards.ts';
import { splitMarkdown, splitPlain } from './split.ts';

const RUNS = { seed: 20_260_304, numRuns: 150 };
const limits = fc.constantFrom(200, 1024, 2000);
const anyText = fc.oneof(markdown, noise(300));
const squeeze = (text: string) => text.replace(/\s/g, '');

/** What an independent parser takes for code, and what for prose. */
function read(texts: string[]) {
  const tokens = texts.flatMap((text) => marked.lexer(text));
  const blocks = tokens.filter(({ type }) => type === 'code');
  const prose = tokens.filter(({ type }) => type !== 'code');
  return {
    code: squeeze(blocks.map((block) => block.text).join('')),
    prose: squeeze(prose.map(({ raw }) => raw).join('')),
    languages: new Set(blocks.map((block) => block.lang)),
  };
}

describe('for any text', () => {
  const forAll = (texts, check) =>
    fc.assert(
      fc.property(texts, limits, (text, limit) => void check(text, limit)),
      RUNS,
    );

  test('every part fits, shows something and has no half of a surrogate pair', () => {
    forAll(anyText, (text, limit) => {
      for (const part of [...splitMarkdown(text, limit), ...splitPlain(text, limit)]) {
        expect(part.length).toBeLessThanOrEqual(limit);
        expect(part.trim()).not.toBe('');
        expect(part.isWellFormed()).toBe(true);
      }
    });
  });

  test('nothing but fence lines and white space is lost or added', () => {
    // In noise, any word after a fence is its language, which each part repeats.
    const bare = (text: string) => squeeze(text).replace(/[`~\w.-]/g, '');
    forAll(noise(300), (text, limit) => {
      expect(bare(splitMarkdown(text, limit).join(''))).toBe(bare(text));
      expect(squeeze(splitPlain(text, limit).join(''))).toBe(squeeze(text));
    });
  });

  test('code stays code in its language, and prose stays prose', () => {
    forAll(markdown, (text, limit) => expect(read(splitMarkdown(text, limit))).toEqual(read([text])));
  });

  test('no part leaves a code block open, even while the text is half written', () => {
    const halves = fc.tuple(markdown, fc.nat()).map(([text, end]) => text.slice(0, end % (text.length + 1)));
    forAll(halves, (text, limit) => {
      for (const part of splitMarkdown(text, limit)) {
        expect(marked.lexer(`${part}\n\nEnd`).at(-1)).toMatchObject({ type: 'paragraph', text: 'End' });
      }
    });
  });

  test('no grapheme is cut', () => {
    const runs = fc.array(fc.constantFrom(...GRAPHEMES), { minLength: 300, maxLength: 700 });
    const whole = new RegExp(`^(?:${GRAPHEMES.join('|')})+$`, 'u');
    forAll(runs, (graphemes, limit) => {
      for (const part of splitMarkdown(graphemes.join(''), limit)) expect(part).toMatch(whole);
    });
  });

  test('as it grows, all parts but the last stay as they are', () => {
    forAll(anyText, (text, limit) => {
      const final = splitMarkdown(text, limit);
      const nearFirstCut = [-34, -33, -32, -1, 0, 1, 2].map((offset) => limit + offset);
      const spread = [0.2, 0.4, 0.6, 0.8, 0.99].map((share) => Math.floor(text.length * share));
      for (const end of [...nearFirstCut, ...spread]) {
        const settled = splitMarkdown(text.slice(0, end), limit).slice(0, -1);
        expect(final.slice(0, settled.length)).toEqual(settled);
      }
    });
  });
});

test.for([
  ['a paragraph', 'end\n\n', 'end'],
  ['a line', 'end\n', 'end'],
  ['a sentence', 'end. ', 'end.'],
  ['a Chinese sentence', '完。', '完。'],
])('a cut prefers the end of %s to a later word', ([, ending, kept]) => {
  const start = 'word '.repeat(300);
  const rest = 'more '.repeat(200).trim();
  expect(splitMarkdown(start + ending + rest, 2000)).toEqual([start + kept, rest]);
});

test('a text that just fits is one part, and a blank one is none', () => {
  expect(splitMarkdown('x'.repeat(2000), 2000)).toEqual(['x'.repeat(2000)]);
  expect(splitMarkdown(' \n\t', 2000)).toEqual([]);
});

test('a 5,000-character code block is reopened in each part, with every line and indent kept', () => {
  const lines = Array.from({ length: 250 }, (_, index) => `    total += f(${1000 + index})`);
  const parts = splitMarkdown(['```python', ...lines, '```'].join('\n'), 2000);
  expect(parts).toHaveLength(3);
  expect(parts.flatMap((part) => /^```python\n(.*)\n```$/s.exec(part)[1].split('\n'))).toEqual(lines);
});

test('a code block that would begin on a part’s last line moves to the next', () => {
  const prose = 'x'.repeat(1950);
  const block = `\`\`\`ts\n${'y'.repeat(100)}\n\`\`\``;
  expect(splitMarkdown(`${prose}\n${block}`, 2000)).toEqual([prose, block]);
});
