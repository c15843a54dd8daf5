import { describe, expect, test } from 'vitest';
import type { Fault } from '../stand-ins/discord/faults.ts';
import { pause } from '../stand-ins/model.ts';
import { textOf } from './rig/person.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot();

/** Numbered, so that anything lost, doubled or out of order shows. */
const sentences = (length: number) =>
  Array.from({ length: length / 20 }, (_, index) => `This is line ${String(index).padStart(5, '0')}.`).join(
    ' ',
  );
const joined = (messages: { text: string }[]) => messages.map(({ text }) => text).join(' ');

async function onATopic() {
  const me = bot.meet();
  await me.say('Kalman filters');
  return me;
}

describe('a reply', () => {
  test('that arrives in one chunk is posted once', async () => {
    const me = await onATopic();
    const before = bot.discord.calls.length;
    bot.model.next({ text: ['Why is that so?'] });
    expect(textOf(await me.say('They blend things.'))).toBe('Why is that so?');
    expect(bot.discord.calls.slice(before).filter(({ kind }) => kind === 'post')).toHaveLength(1);
  });

  test('of 8,000 characters arrives as messages, with the buttons on the last', async () => {
    const me = await onATopic();
    bot.model.next({ text: sentences(8000), chunkSize: 400, paceMs: 5 });
    const parts = await me.say('They blend things.');
    expect(joined(parts)).toBe(sentences(8000));
    expect(parts.flatMap(({ files }) => files)).toEqual([]);
    expect(parts.map(({ buttons }) => buttons.length > 0)).toEqual(
      parts.map((part) => part === parts.at(-1)),
    );
  });

  test('that runs away is cut short within eight messages', async () => {
    const me = await onATopic();
    bot.model.next({ text: sentences(60_000), chunkSize: 1000 });
    const parts = await me.say('They blend things.');
    expect(parts.length).toBeLessThanOrEqual(8);
    expect(parts.at(-1).text).toContain('cut short');
  });

  test('that is one long code block shows as code in every part', async () => {
    const me = await onATopic();
    const lines = Array.from({ length: 250 }, (_, index) => `total += step(${index});`);
    bot.model.next({ text: ['```js', ...lines, '```'].join('\n'), chunkSize: 300, paceMs: 5 });
    const parts = await me.say('Show me the loop.');

    expect(parts.length).toBeGreaterThan(2);
    for (const { text } of parts) expect(text).toMatch(/^```js\n[^`]*\n```$/);
    expect(parts.flatMap(({ text }) => text.split('\n').slice(1, -1))).toEqual(lines);
  });

  test('unfurls no link', async () => {
    const me = await onATopic();
    bot.model.next('Have you seen https://example.org/leak?words=yours yet?');
    expect(await me.say('They blend things.')).toMatchObject([{ unfurls: false }]);
  });
});

describe('a conversation ends with one whole reply', () => {
  test.each<Fault>([429, 500, '500-after', 'drop-before', 'drop-after'])(
    'when part two of four meets %s',
    async (fault) => {
      const me = await onATopic();
      const { struck } = bot.discord.fail('post', fault, { nth: 2 });
      // Without the nonce to go by, only a look at the history can prevent a double.
      struck.then(() => setImmediate(bot.discord.forgetNonces));
      bot.model.next({ text: [sentences(7000)] });
      const parts = await me.say('They blend things.');
      await struck;
      expect(parts).toHaveLength(4);
      expect(joined(parts)).toBe(sentences(7000));
    },
  );

  async function halfWay() {
    const me = await onATopic();
    const rest = pause();
    bot.model.next({ text: ['The first half, ', rest, 'and the second.'] });
    await bot.taken(() => me.chat.send('They blend things.'));
    await expect.poll(() => me.chat.last().text).toContain('The first half');
    async function finish() {
      rest.release();
      await bot.idle();
      return textOf(me.chat.botMessages().slice(1));
    }
    return { me, finish };
  }

  test.each<Fault>([500, 'drop-before', 'drop-after'])('when the last edit meets %s twice', async (fault) => {
    const { finish } = await halfWay();
    const isLastEdit = ({ kind, body }) => kind === 'edit' && JSON.stringify(body).includes('Tell me');
    const { struck } = bot.discord.fail(isLastEdit, fault, { times: 2 });
    expect(await finish()).toBe('The first half, and the second.');
    await struck;
  });

  test('when the user deletes the message that is being streamed', async () => {
    const { me, finish } = await halfWay();
    me.chat.deleteMessage(me.chat.last());
    expect(await finish()).toBe('The first half, and the second.');
  });

  test('when the connection to Discord drops meanwhile', async () => {
    const { finish } = await halfWay();
    bot.discord.disconnect();
    expect(await finish()).toBe('The first half, and the second.');
  });
});
