import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { replay } from '../../../test/stand-ins/model/client.ts';
import { markersFor } from './markers.ts';
import { createMarkupFilter } from './markup-filter.ts';

const seeded = { seed: 20_260_304, numRuns: 1500 };
const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 8 });

function run(text: string, lengths = [Infinity]) {
  const deltas = [];
  const filter = createMarkupFilter(['search'], (delta) => deltas.push(delta));
  for (let at = 0, turn = 0; at < text.length; turn++) {
    const length = lengths[turn % lengths.length];
    filter.addContent(text.slice(at, at + length));
    at += length;
  }
  const beforeEnd = replay(deltas, 'text');
  const result = filter.end();
  expect([replay(deltas, 'text'), replay(deltas, 'reasoning')]).toEqual([result.text, result.reasoning]);
  return { result, deltas, beforeEnd };
}

const ORDINARY = [
  'If a < b and b > c, is a<c?',
  'See [1], [the paper](https://example.org) and x[i][j].',
  '$\\langle q, k \\rangle / \\sqrt{d_k}$ and \\[ a_{ij} \\]',
  'Vec<T>, <table>, <thinker> and <|x|>',
  '**Bold**, *italic*, [TITLES] and [ADVANCE]',
  'R1 wraps it in `<think>` and `</think>`, and Qwen writes ``<tool_call>``.',
  '\n```xml\n<think>a</think>\n  <tool_call>{"name": "search"}</tool_call>\n```\n',
  '\n```ts\ntype Row = { [TITLE: string]: 1 };\n```\n',
  '{"name": "Ada"} 注意 👩‍🔬',
  'one\r\n\r\n    two\tthree',
];

describe.each([[[Infinity]], [[1]], [[3, 7]]])('in pieces of %j', (lengths) => {
  test.each([
    ['<think>plan</think>\n\nWhy?', { text: 'Why?', reasoning: 'plan' }],
    ['Well, <thinking>a < b</thinking> why?', { text: 'Well, why?', reasoning: 'a < b' }],
    ['<think>\n\n</think>\n\nWhy?', { text: 'Why?', reasoning: '' }],
    ['Why? <think>never closed </thi', { text: 'Why?', reasoning: 'never closed </thi' }],
    ['[ADVANCE_STAGE] no, wait</think>Why?', { text: 'Why?', reasoning: 'no, wait', directives: {} }],
    ['<think>[TITLE: No]</think>Why?', { text: 'Why?', reasoning: '[TITLE: No]', directives: {} }],
    ['Don`t <think>plan</think>stop.\nWhy?', { text: 'Don`t stop.\nWhy?', reasoning: 'plan' }],
    [
      '<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>Why?',
      { text: 'Why?', reasoning: 'plan' },
    ],
    ['[TITLE: The [CLS] token]\n\nWhy?', { text: 'Why?', directives: { title: 'The [CLS] token' } }],
    ['A.\n\n**[TITLE: Bold]**\n\nB.', { text: 'A.\n\nB.', directives: { title: 'Bold' } }],
    ['[TITLE: Unclosed\nWhy?', { text: 'Why?', directives: { title: 'Unclosed' } }],
    ['Why? [TITLE: Cut of', { text: 'Why?', directives: { title: 'Cut of' } }],
    ['Good. `[ADVANCE_STAGE]`', { text: 'Good.', directives: { advanceStage: true } }],
    ['```py\nx = 1\n[ADVANCE_STAGE]', { text: '```py\nx = 1', directives: { advanceStage: true } }],
    ['Looking. <tool_call>{"na', { text: 'Looking.', toolMarkup: ['<tool_call>{"na'] }],
    ['It ends in [', { text: 'It ends in [' }],
  ])('%j', (text, expected) => {
    const nothing = { reasoning: '', directives: {}, toolMarkup: [] };
    expect(run(text, lengths).result).toEqual({ ...nothing, ...expected });
  });
});

test('words that prove to be reasoning are taken back', () => {
  expect(run('They skipped it.</think>Why?', [16]).deltas).toEqual([
    { type: 'text', text: 'They skipped it.' },
    { type: 'reset' },
    { type: 'reasoning', text: 'They skipped it.' },
    { type: 'text', text: 'Why?' },
  ]);
});

test.each([
  ['W', 'W'],
  ['a <', 'a'],
  ['a < ', 'a <'],
  ['a <thin', 'a'],
  ['a <thing', 'a <thing'],
  ['[1', '[1'],
  ['**B', '**B'],
])('of %j, only what could still be markup is held back', (text, shown) => {
  expect(run(text).beforeEnd).toBe(shown);
});

test('no marker begins another', () => {
  const opens = markersFor(['search', 'search_web']).map(({ open }) => open);
  expect(opens.filter((open, at) => opens.some((other, to) => to !== at && other.startsWith(open)))).toEqual(
    [],
  );
});

test('ordinary text passes unharmed', () => {
  const texts = fc.array(fc.constantFrom(...ORDINARY)).map((parts) => parts.join(' '));
  fc.assert(
    fc.property(fc.oneof(texts, fc.string({ unit: 'binary' }), fc.string()), sizes, (text, lengths) => {
      expect(run(text, lengths).result.text).toBe(text.trim());
    }),
    seeded,
  );
});

test('hidden markup never shows, even for a moment, and no word around it is lost', () => {
  const hidden = fc.constantFrom(
    '<think>SECRET `x` < [</think>',
    '<thinking>\n```\nSECRET</thinking>',
    '<tool_call>{"name": "SECRET"}</tool_call>',
    '<function=SECRET>{}</function>',
    '<｜tool▁calls▁begin｜>SECRET<｜tool▁calls▁end｜>',
    '{"name": "search", "arguments": {"query": "SECRET }"}}',
    '[TITLE: SECRET]',
    '[ADVANCE_STAGE]',
  );
  const dense = (text: string) => text.replace(/\s/g, '');
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(...ORDINARY), hidden)), sizes, (pairs, lengths) => {
      const { result, deltas } = run(pairs.flat().join(' '), lengths);
      expect(dense(result.text)).toBe(dense(pairs.map(([words]) => words).join('')));
      expect(deltas).not.toContainEqual({ type: 'reset' });
    }),
    { ...seeded, numRuns: 500 },
  );
});

test('any jumble of markers gives one result however it is split', () => {
  const markers = markersFor(['search']).flatMap((marker) => [marker.open, marker.close ?? '']);
  const scraps = ['<', '[', ']', '}', '"', '`', '```', '**', '\n', ' ', '1. ', 'word', '</think>', '[TITLE:'];
  const piece = fc.oneof(fc.constantFrom(...markers), { weight: 5, arbitrary: fc.constantFrom(...scraps) });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 25, size: 'max' }), sizes, (pieces, lengths) => {
      expect(run(pieces.join(''), lengths).result).toEqual(run(pieces.join('')).result);
    }),
    { ...seeded, numRuns: 3000 },
  );
});
