// Loaded before discord.js, as in the product: its own uploads fail in that order.
import 'undici';
import { expect, test } from 'vitest';
import { startRig } from '../../../test/stand-ins/discord/rig.ts';
import { escapeMarkdown } from '../../core/text.ts';
import { layOut } from './lay-out.ts';
import { renderMessage } from './render.ts';

const buttons = [{ id: 'b:1', label: 'Save' }];

test('text and equations keep their order, and a preview is text alone', () => {
  const body = 'First $a^2$:\n$$x^2$$\nThen\n$$y_1$$';
  expect(layOut({ body, buttons })).toEqual([
    { body: 'First a²:', equations: ['x^2'] },
    { body: 'Then', equations: ['y_1'], buttons },
  ]);
  expect(layOut({ body, preview: true })).toEqual([{ body: 'First a²:\nx²\nThen\ny₁', preview: true }]);
});

test('a user’s dollar signs arrive bare, and code keeps its backslash', () => {
  const [part] = layOut({ body: `${escapeMarkdown('$x^2$ or $1.00')} \`\\$a\`` });
  expect(renderMessage(part).body.content).toBe('$x^2$ or $1.00 `\\$a`');
});

test('where the messages run out, the later equations are text', () => {
  const parts = layOut({ body: Array.from({ length: 10 }, (_, at) => `Step\n$$x_${at}$$`).join('\n') });
  expect(parts.flatMap(({ equations }) => equations ?? [])).toEqual(
    [0, 1, 2, 3, 4, 5, 6].map((at) => `x_${at}`),
  );
  expect(parts.at(-1)).toEqual({ body: 'Step\nx₇\nStep\nx₈\nStep\nx₉' });
});

test('a card shows its picture inside the frame, and its fields after that', () => {
  const parts = layOut({ title: 'T', body: 'So\n$$x^2$$', fields: [{ name: 'Cost', value: '$n^2$' }] });
  const { body } = renderMessage(parts[0], 0, new Map([['x^2', Uint8Array.of(1)]]));
  expect(body.embeds).toMatchObject([{ description: 'So', image: { url: 'attachment://equation-1.png' } }]);
  expect(body.attachments).toEqual([{ id: '0', filename: 'equation-1.png', description: 'x²' }]);
  expect(parts[1].fields).toEqual([{ name: 'Cost', value: 'n²' }]);
});

test('an equation is attached, and is text if it is broken or files are denied', async (t) => {
  const { discord, surface } = await startRig(t);
  const channel = discord.addChannel();
  const id = await surface.post(channel.place, { body: 'So', equations: ['x^2'] }, 'k');
  expect(channel.last()).toMatchObject({ content: 'So', files: [{ name: 'equation-1.png' }] });
  await surface.edit(channel.place, id, { body: 'So', equations: ['x^{'] });
  expect(channel.last()).toMatchObject({ content: 'So\n\n`x^{`', files: [] });
  channel.deny('AttachFiles');
  await surface.edit(channel.place, id, { body: 'So', equations: ['x^2'] });
  expect(channel.last()).toMatchObject({ content: 'So\n\nx²', files: [] });
});
