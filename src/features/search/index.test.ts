import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildKeywordIndex, countWords, findQuote, sentencesOf } from './index.ts';

const TEXTS = [
  'GPT-3 was trained on C and Python.',
  'GPT-4 was evaluated later.',
  'Self-attention compares all positions.',
  'The kernel is written in C++.',
  '我们发现注意力机制非常有效。',
  'Schrödinger’s equation is linear.',
];

test.each([
  ['GPT-4', 1],
  ['self attention', 2],
  ['comparing a position', 2],
  ['C++', 3],
  ['注意', 4],
  ['schrodinger', 5],
])('“%s” finds its text first', async (query, position) => {
  expect((await buildKeywordIndex(TEXTS)).rank([[query, 1]])[0]).toBe(position);
});

test('a quotation is found through typography, and given as the text writes it', () => {
  const text = 'We ﬁnd that “ﬁne-tuning” adds 2.5%. Nothing else does.';
  expect(findQuote(text, 'that "fine tuning" adds 2.5')).toBe('that “ﬁne-tuning” adds 2.5%.');
  expect(findQuote(text, 'adds 25%')).toBeNull();
  expect(findQuote(text, '…')).toBeNull();
});

test('whatever is found is part of the text', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), fc.nat(8), (text, from) => {
    expect(text).toContain(findQuote(text, [...text].slice(from).join('')) ?? '');
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('sentences go on past abbreviations, and words are counted in any script', () => {
  expect(sentencesOf('Lo et al. Show it in Fig. 2. It holds.')).toEqual([
    'Lo et al. Show it in Fig. 2.',
    'It holds.',
  ]);
  expect(countWords('A well-known result, twice.')).toBe(4);
  expect(countWords('我们发现问题')).toBe(3);
});
