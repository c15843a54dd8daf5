import fc from 'fast-check';
import { expect, test } from 'vitest';
import { card } from '../../../../test/stand-ins/discord/cards.ts';
import { checkBlocks, liveMentions, readBlocks } from '../../../../test/stand-ins/slack/blocks.ts';
import { escapeMarkdown } from '../../../core/text.ts';
import { fitsForm, layOut, renderForm, renderHome, renderMessage } from './index.ts';

const SEED = 20_260_304;
const buttons = [{ id: 'b:1', label: 'Edit', opensForm: true }];
const elementsOf = (body: string) => renderMessage({ body }).blocks[0].elements;

test('any card becomes one to eight messages that Slack takes', () => {
  const check = (generated) => {
    const parts = layOut(generated);
    expect(parts.length).toBeGreaterThanOrEqual(1);
    expect(parts.length).toBeLessThanOrEqual(8);
    for (const message of parts.map((part) => renderMessage(part))) {
      checkBlocks(undefined, message.blocks, 'message');
      expect(message.text.length).toBeLessThanOrEqual(4000);
      expect(liveMentions(message)).toEqual([]);
    }
    if (!generated.preview) {
      expect(parts.flatMap((part) => part.buttons ?? [])).toEqual(generated.buttons ?? []);
    }
  };
  fc.assert(fc.property(card, check), { seed: SEED, numRuns: 20 });
});

test('a long reply keeps its words in order, however dense its markup', () => {
  const shape = fc.constantFrom('W ', 'W\n\n', '**W** ', '\n- W\n', '`W` ', '\n> W\n\n', '\n```\nW\n```\n');
  const check = (shapes: string[], count: number) => {
    const words = Array.from({ length: count }, (_, at) => `w${at}`);
    const body = words.map((word, at) => shapes[at % shapes.length].replace('W', word)).join('');
    const parts = layOut({ body, note: 'End', buttons });
    const shown = parts.map((part) => renderMessage(part).blocks);
    expect(readBlocks(shown.flat()).match(/w\d+/g)).toEqual(words);
    expect(Math.max(...shown.map((blocks) => JSON.stringify(blocks).length))).toBeLessThanOrEqual(12_000);
    expect(parts.at(-1)).toMatchObject({ note: 'End', buttons });
  };
  const shapes = fc.array(shape, { minLength: 1, maxLength: 4 });
  fc.assert(fc.property(shapes, fc.integer({ min: 1, max: 900 }), check), { seed: SEED, numRuns: 10 });
});

test('a runaway reply ends with the whole as a file', () => {
  const body = 'A sentence. '.repeat(3000).trim();
  expect(layOut({ body, buttons }).slice(7)).toMatchObject([{ buttons, file: { text: body } }]);
});

test('a user’s text shows as it was written', () => {
  const unit = fc.constantFrom(...'a1 .*_`~#>[]()<\\|-+&!$=^', '<!channel>', '&amp;', 'http://x.org/', '\n=');
  const check = (text: string) => {
    const message = renderMessage(layOut({ body: escapeMarkdown(text) })[0]);
    expect(readBlocks(message.blocks).replace(/ +\n/g, '\n')).toBe(text.replace(/ +\n/g, '\n'));
    expect(liveMentions(message)).toEqual([]);
  };
  const texts = fc.string({ unit }).map((text) => text.trim() || 'a');
  fc.assert(fc.property(texts, check), { seed: SEED, numRuns: 300 });
});

test('styles and links become their own elements', () => {
  expect(elementsOf('***a*** `b` [c](https://c.org) (https://d.org/e_(f)). [g](!here)')[0].elements).toEqual([
    { type: 'text', text: 'a', style: { bold: true, italic: true } },
    { type: 'text', text: ' ' },
    { type: 'text', text: 'b', style: { code: true } },
    { type: 'text', text: ' ' },
    { type: 'link', text: 'c', url: 'https://c.org/' },
    { type: 'text', text: ' (' },
    { type: 'link', text: 'https://d.org/e_(f)', url: 'https://d.org/e_(f)' },
    { type: 'text', text: '). g (!here)' },
  ]);
});

test('a numbered list goes on counting after what an item holds', () => {
  expect(elementsOf('1. a\n   - b\n2. c\n   ```\n   d\n   ```\n3. e')).toMatchObject([
    { style: 'ordered', indent: 0 },
    { style: 'bullet', indent: 1 },
    { style: 'ordered', offset: 1 },
    { type: 'rich_text_preformatted' },
    { style: 'ordered', offset: 2 },
  ]);
});

test('a card has its tone, and its equation as a picture or else as text', () => {
  const [part] = layOut({ title: 'Check', tone: 'warning', body: 'So\n$$x^2$$', note: 'N', buttons });
  expect(renderMessage(part, new Map([['x^2', 'F1']])).blocks).toMatchObject([
    { type: 'header', text: { text: '🟠 Check' } },
    { type: 'divider' },
    { type: 'rich_text' },
    { type: 'image', slack_file: { id: 'F1' }, alt_text: 'x²' },
    { type: 'context' },
    { type: 'actions', elements: [{ action_id: 'form:b:1' }] },
  ]);
  expect(readBlocks(renderMessage(part).blocks)).toContain('So\n\nx²');
});

test('short fields share a line with their names, and others stand apart', () => {
  const fields = [
    { name: 'Domain', value: 'systems' },
    { name: 'Tags', value: 'a, b' },
    { name: 'Right', value: 'One\nTwo' },
  ];
  const { blocks } = renderMessage({ title: 'T', fields });
  expect(readBlocks(blocks)).toBe('T\nDomain: systems\nTags: a, b\n\nRight\nOne\nTwo');
});

test('a form’s inputs are named after its fields, and hold their values whole', () => {
  const field = { name: 'insight', label: 'Insight', value: 'a\n<b>', maxLength: 4000 };
  const form = { title: 'A title that is far too long for Slack', fields: [field] };
  const view = renderForm(form, 'meta');
  checkBlocks(undefined, view.blocks, 'modal');
  expect(view.title.text.length).toBeLessThanOrEqual(24);
  expect(view).toMatchObject({
    private_metadata: 'meta',
    blocks: [
      { block_id: 'insight', element: { action_id: 'insight', initial_value: 'a\n<b>', multiline: true } },
    ],
  });
  expect(fitsForm({ ...form, fields: [{ ...field, value: 'x'.repeat(3001) }] })).toBe(false);
});

test('App Home says so when it cannot hold every card', () => {
  const { blocks } = renderHome(Array.from({ length: 40 }, (_, at) => ({ title: `Card ${at}`, body: 'B' })));
  checkBlocks(undefined, blocks, 'home');
  expect(readBlocks(blocks)).toMatch(/^Card 0\nB\n.*\nB\nThere is more/s);
});
