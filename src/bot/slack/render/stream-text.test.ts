import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut, streamText } from './index.ts';

const MENTION = /<[@#]U1|[<(]!channel|@here/;
const prefixesOf = (text: string) => Array.from({ length: text.length }, (_, at) => text.slice(0, at + 1));

function expectGrowing(texts: string[]) {
  expect(texts.filter((text, at) => !text.startsWith(texts[at - 1] ?? ''))).toEqual([]);
}

test('as any text grows, each result extends the one before, and holds no mention', () => {
  const unit = fc.constantFrom(
    ...'$`~\\<@!&[](); \n\n5x^😀>',
    ...['$$', '```', '\n```\n', '~~~', '\\(', '\\)', '\\[', '\\]', 'x^2', 'and', 'here', '&amp;', '- '],
    ...['<!channel>', '<@U1>', '@here', '<https://a.org>', '\\begin{align}', '\\end{align}'],
  );
  const check = (text: string) => {
    const results = [...prefixesOf(text).map((prefix) => streamText(prefix)), streamText(text, true)];
    expectGrowing(results);
    expect(results.filter((result) => MENTION.test(result) || !result.isWellFormed())).toEqual([]);
  };
  const texts = fc.string({ unit, maxLength: 14, size: 'max' });
  fc.assert(fc.property(texts, check), { seed: 20_260_304, numRuns: 400 });
});

test('the previews of a reply extend each other, through code, formulas and a table', () => {
  const reply =
    'At $5 a run, $x^2$ wins:\n\n$$\n\\frac{a}{b}\n$$\n\n```py\nif a < b:\n\n  f("$x$")\n```\n\n|a|b|\n|-|-|\n|1|2|';
  const results = prefixesOf(reply).map((body) => streamText(layOut({ body, preview: true })[0].body ?? ''));
  expectGrowing(results);
  expect(results.at(-1)).toBe(reply.replace('$x^2$', 'x²').replace(/\$\$.*\$\$/s, 'a/b'));
});

test.each([
  ['Wh', 'Wh'],
  ['It is $\\sqrt{', 'It is '],
  ['It is $5 for ea', 'It is $5 for ea'],
  ['Hello <!chan', 'Hello '],
  ['A <b> ![c](https://d.org) `<b>` e', 'A \\<b> \\![c](https://d.org) `<b>` e'],
])('%j is streamed as %j', (body, streamed) => {
  expect(streamText(body)).toBe(streamed);
});
