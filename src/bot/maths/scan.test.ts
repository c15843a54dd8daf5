import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBlocks } from '../../../test/stand-ins/slack/blocks.ts';
import { escapeMarkdown } from '../../core/text.ts';
import { layOut, renderMessage, streamText } from '../slack/render/index.ts';
import { plain, renderMarkdown } from '../terminal/markdown.ts';
import { mathsAsText, splitAtEquations } from './text.ts';

const blocksOf = (body: string) => layOut({ body }).flatMap((part) => renderMessage(part).blocks);

test.each([
  'Plans: $20/month, or 200$ a year.',
  '$0.60/1M out, so 5$ buys',
  '$5/h (40$ a day)',
  'Run:\n\n    cp $SRC.$EXT out\n    echo $a$',
  '\techo $a+$b $c$',
  '- Run:\n\n      echo $a$',
  '- a\n\nThen:\n\n    echo $a$',
  '>     cp $SRC.$EXT out',
])('%j keeps its dollar signs', (markdown) => {
  expect(mathsAsText(markdown)).toBe(markdown);
});

test.each([
  '1. a\n\n    so $x^2$',
  '- a\n    - b\n\n        so $x^2$',
  '- a\nb\n\n    so $x^2$',
  'a\n    so $x^2$',
  'a\n\n    $$x^2$$',
])('%j has its maths', (markdown) => {
  expect(mathsAsText(markdown)).toBe(markdown.replace(/\$+x\^2\$+/, 'x²'));
});

test('indented code is code on Slack, and the rest of a list item is not', () => {
  expect(blocksOf('Run:\n\n    echo $a+$b\n      *c*\n\nDone')[0].elements[1]).toEqual({
    type: 'rich_text_preformatted',
    elements: [{ type: 'text', text: 'echo $a+$b\n  *c*' }],
  });
  expect(JSON.stringify(blocksOf('1. a\n\n    $$x^2$$\n\n    so $y$'))).not.toContain('preformatted');
});

test('previews extend each other through indented code', () => {
  const reply = 'Run:\n\n    echo $a$ <b>\n\n    ```\n    c\n\nSo\n\n    $$x^2$$\n\nEnd';
  let before = '';
  for (let end = 1; end <= reply.length; end++) {
    const text = streamText(layOut({ body: reply.slice(0, end), preview: true })[0].body ?? '');
    expect(text.slice(0, before.length)).toBe(before);
    before = text;
  }
});

test.each(['\\[\nx + y < z\n\\]', '\\[ P(A|B) > P(A) \\]', '\\[ O(n) \\]'])('%j is an equation', (body) => {
  expect(splitAtEquations(body, 8)[0].equation).toBe(body.slice(2, -2).trim());
});

test.each(['[ a ]', '[\na\n]', '[ a ](https://b.org)', '[ a ]: b', '[ a [ b ] c ]', '[a [ b ] c^2]', '[ ]'])(
  'a user’s %j shows literally',
  (text) => {
    expect(readBlocks(blocksOf(escapeMarkdown(text)))).toBe(text);
    expect(renderMarkdown(escapeMarkdown(text), plain)).toBe(text);
  },
);

test('a user’s brackets and indents never become an equation, a link or code', () => {
  const unit = fc.constantFrom(...'[]a^*\\:\n \t', '[ ', ' ]', '(b)', '\n\n    ');
  const visible = (text: string) => text.replace(/\s/g, '');
  const check = (text: string) => {
    expect(visible(renderMarkdown(escapeMarkdown(text), plain))).toBe(visible(text));
  };
  fc.assert(fc.property(fc.string({ unit, maxLength: 14, size: 'max' }), check), { seed: 1, numRuns: 3000 });
});
