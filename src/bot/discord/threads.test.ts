import { describe, test } from 'vitest';
import { startRig, startThread } from '../../../test/stand-ins/discord/rig.ts';

async function inChannel(t, type = undefined) {
  const { discord, surface } = await startRig(t);
  const channel = discord.addChannel('papers', type);
  const open = (fromMessageId?: string) =>
    surface.threads.open(channel.place, { name: 'A', senderId: discord.owner.id, fromMessageId });
  return { discord, channel, open };
}

describe.concurrent('a thread', () => {
  test('is private, with its sender in it', async (t) => {
    const { discord, channel, open } = await inChannel(t);
    const place = await open(channel.send('Link', { mention: true }).id);
    t.expect(channel.threads()).toMatchObject([{ place, isPrivate: true }]);
    t.expect(channel.as(discord.addUser('Ada')).threads()).toEqual([]);
  });

  test.for([
    ['130 characters', 'Attention '.repeat(13), `${'Attention '.repeat(10).trim()}…`],
    ['an emoji at the limit', `${'x'.repeat(95)}👩‍👩‍👧‍👦`, `${'x'.repeat(95)}…`],
    ['two lines', 'One\n two', 'One two'],
    ['nothing', ' ', 'Untitled'],
  ])('takes a name of %s', async ([, name, expected], t) => {
    const { thread } = await startThread(await startRig(t), name);
    t.expect(thread.name()).toBe(expected);
  });

  test('grows from the message, once, where private threads are not allowed', async (t) => {
    const { channel, open } = await inChannel(t);
    channel.deny('CreatePrivateThreads');
    const { id } = channel.send('Link');
    t.expect([await open(id), await open(id)]).toMatchObject([{ id }, { id }]);
    t.expect(channel.threads()).toMatchObject([{ id, isPrivate: false }]);
  });

  test('opens in an announcement channel, even if its message is deleted', async (t) => {
    const { channel, open } = await inChannel(t, 'announcement');
    const message = channel.send('Link');
    channel.deleteMessage(message);
    const place = await open(message.id);
    t.expect(channel.threads()).toMatchObject([{ place }]);
  });

  test('never turns public because of a passing failure', async (t) => {
    const { discord, channel, open } = await inChannel(t);
    discord.fail('thread', 500);
    await t.expect(open()).rejects.toMatchObject({ code: 'unknown' });
    t.expect(channel.threads()).toEqual([]);
  });

  test.for([
    ['Create Private Threads', 'text', ['CreatePrivateThreads', 'CreatePublicThreads']],
    ['Send Messages in Threads', 'text', ['SendMessagesInThreads']],
    ['View Channel', 'text', ['ViewChannel']],
    ['Use a text channel', 'voice', []],
  ])('that cannot be opened says: %s', async ([advice, type, denied], t) => {
    const { channel, open } = await inChannel(t, type);
    channel.deny(...denied);
    await t
      .expect(open())
      .rejects.toMatchObject({ code: 'refused', message: t.expect.stringContaining(advice) });
  });

  test('is renamed even when archived, but a third time does not wait ten minutes', async (t) => {
    const rig = await startRig(t);
    const { thread } = await startThread(rig);
    const rename = (name) => rig.surface.threads.rename(thread.place, name);
    thread.archive();
    await rename('First');
    await rename('Second');
    await t.expect(rename('Third')).rejects.toMatchObject({ code: 'unknown' });
    t.expect(thread.name()).toBe('Second');
  });
});
