import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Block } from './blocks.ts';
import { toPassages } from './passages.ts';

const prose = (text: string, page?: number): Block => ({ kind: 'prose', text, page });

it('gathers short paragraphs, but never across a heading or a page', () => {
  const heading: Block = { kind: 'heading', text: 'Ebb', page: 1 };
  expect(
    toPassages([prose('One.', 1), prose('Two.', 1), heading, prose('Three.', 1), prose('Four.', 2)]),
  ).toEqual([
    { text: 'One.\n\nTwo.', page: 1, section: null },
    { text: 'Three.', page: 1, section: 'Ebb' },
    { text: 'Four.', page: 2, section: 'Ebb' },
  ]);
});

it.each(['As Reed et al. Found in Fig. 3, the marsh rose again. ', '潮水每天涨落两次，从不间断。'])(
  'cuts a long paragraph between sentences: %s',
  (sentence) => {
    const passages = toPassages([prose(sentence.repeat(200))]);
    expect(passages.length).toBeGreaterThan(2);
    for (const { text } of passages) expect(text.replaceAll(sentence.trim(), '').trim()).toBe('');
  },
);

it('loses nothing, doubles nothing and keeps passages short, whatever the text', () => {
  const unit = fc.constantFrom('tide ', 'Mud. ', '潮', '🌊', '\n', ', ', 'x'.repeat(400), '🌊'.repeat(333));
  const block = fc.record({
    kind: fc.constantFrom('prose' as const, 'lines' as const),
    text: fc.string({ unit, maxLength: 40, size: 'max' }),
  });
  const visible = (pieces: { text: string }[]) => pieces.map(({ text }) => text.replace(/\s/g, '')).join('');
  const whole = fc.property(fc.array(block, { maxLength: 5 }), (blocks) => {
    const passages = toPassages(blocks);
    expect(visible(passages)).toBe(visible(blocks));
    expect(passages.filter(({ text }) => !text.trim() || text.length > 1200 || !text.isWellFormed())).toEqual(
      [],
    );
  });
  fc.assert(whole, { seed: 11, numRuns: 100 });
});
