import fc from 'fast-check';
import { expect, test } from 'vitest';
import { card, markdown, noise } from '../../../test/stand-ins/discord/cards.ts';
import { checkMessage } from '../../../test/stand-ins/discord/rules.ts';
import { layOut, unframe } from './lay-out.ts';
import { renderMessage } from './render.ts';

const RUNS = { seed: 20_260_304, numRuns: 100 };
const buttons = [{ id: 'b:1', label: 'Save' }];
const numbered = (count: number) => Array.from({ length: count }, (_, at) => `Point ${at}.`).join('\n');

test('any card becomes one to eight messages that Discord takes, with or without their frames', () => {
  const check = (generated) => {
    const parts = layOut(generated);
    expect(parts.length).toBeGreaterThanOrEqual(1);
    expect(parts.length).toBeLessThanOrEqual(8);
    for (const part of [...parts, ...parts.filter(({ title }) => title).map(unframe)]) {
      checkMessage({ ...renderMessage(part).body, files: part.file ? [part.file] : [] });
    }
    if (!generated.preview) {
      expect(parts.flatMap((part) => part.buttons ?? [])).toEqual(generated.buttons ?? []);
    }
  };
  fc.assert(fc.property(card, check), RUNS);
});

test('a reply of 8,000 characters arrives as messages, with its note and buttons on the last', () => {
  const worstCuts = fc.integer({ min: 1200, max: 2100 }).map((length) => `${'x'.repeat(length)}\n\n`);
  const check = (piece: string) => {
    const body = `${piece}.`.repeat(8000 / (piece.length + 1) + 1).slice(0, 8000);
    const parts = layOut({ body, note: 'codde-20260304-007', buttons });
    expect(parts.filter(({ file }) => file)).toEqual([]);
    expect(parts.at(-1)).toMatchObject({ note: 'codde-20260304-007', buttons });
  };
  fc.assert(fc.property(fc.oneof(markdown, noise(900), worstCuts), check), RUNS);
});

test('a runaway reply keeps the messages that were streamed, and ends with the whole as a file', () => {
  const body = numbered(5000);
  const previews = layOut({ body, preview: true });
  const parts = layOut({ body, buttons });
  expect(previews.map(({ file }) => file)).toEqual(Array(8).fill(undefined));
  expect(parts).toEqual([
    ...previews.slice(0, 7),
    { note: 'The whole text is in the attached file.', buttons, file: { name: 'reply.md', text: body } },
  ]);
});

test('a long card goes on in further frames, and loses no field', () => {
  const fields = Array.from({ length: 30 }, (_, at) => ({ name: `Field ${at}`, value: numbered(20) }));
  const parts = layOut({ title: 'Check', body: numbered(600), fields, note: 'End', tone: 'warning' });
  expect(parts.map(({ title }) => title)).toEqual(['Check', 'Check (continued)', 'Check (continued)']);
  expect(parts.flatMap(({ body }) => body ?? []).join('\n')).toBe(numbered(600));
  expect(parts.flatMap((part) => part.fields ?? [])).toEqual(fields);
  expect(parts.at(-1)).toMatchObject({ note: 'End', tone: 'warning' });
});

test.for([
  ['a preview ends in a cursor', { body: 'So', preview: true }, 'So ▌'],
  ['a cursor never spoils a fence', { body: '```\nlet', preview: true }, '```\nlet\n```'],
  ['tildes become the fence that Discord knows', { body: '~~~py\nx\n~~~' }, '```py\nx\n```'],
  [
    'a note is small and literal',
    { body: 'A', note: '*b*\nhttps://a.org/b_c' },
    'A\n-# \\*b\\* https://a.org/b_c',
  ],
  ['an empty card can still be sent', {}, '\u200b'],
])('%s', ([, outgoing, content]) => {
  expect(layOut(outgoing).map((part) => renderMessage(part).body.content)).toEqual([content]);
});
