import { describe, test } from 'vitest';
import { startRig, startThread } from '../../../test/stand-ins/discord/rig.ts';
import { MAX_SOURCE_BYTES } from '../../core/reading.ts';

describe.concurrent('messages', () => {
  test('carry their place, sender, roles, reply and mention', async (t) => {
    const rig = await startRig(t);
    const { discord, intake, surface } = rig;
    const ada = discord.addUser('Ada', { roles: ['7'] });
    await rig.connect();
    const { channel, thread } = await startThread(rig);
    const id = await surface.post(thread.place, { body: 'Why?' }, 'k');
    thread.send('Because', { replyTo: { id } });
    await t.expect.poll(intake.texts).toEqual(['Because']);
    channel.as(ada).send('Hello', { mention: true });
    channel.send(`<@&${discord.bot.roleId}> By role`);
    await t.expect
      .poll(() => intake.events)
      .toMatchObject([
        { place: thread.place, replyToId: id, mentionsBot: false },
        {
          place: channel.place,
          text: 'Hello',
          mentionsBot: true,
          sender: { id: ada.id, name: 'Ada', roles: ['7'] },
        },
        { text: 'By role', mentionsBot: true },
      ]);
  });

  test('a forward brings its text and files, and is no reply', async (t) => {
    const { discord, dm, intake, connect } = await startRig(t);
    const forward = discord.addChannel().send('A paper', { files: [{ name: 'a.md', content: 'A' }] });
    await connect();
    dm.send('', { forward });
    await t.expect
      .poll(() => intake.events)
      .toMatchObject([{ text: 'A paper', replyToId: undefined, attachments: [{ name: 'a.md' }] }]);
  });

  test('of bots, webhooks and Discord itself are left out', async (t) => {
    const { discord, intake, connect } = await startRig(t);
    const channel = discord.addChannel();
    await connect();
    channel.as(discord.addUser('Other', { bot: true })).send('Bot');
    channel.sendAutomatic('webhook', 'Webhook');
    channel.sendAutomatic('notice', 'Pinned');
    channel.send('Person');
    await t.expect.poll(intake.texts).toEqual(['Person']);
  });

  test('keep their order while the intake fails, and hold up no other place', async (t) => {
    const { discord, dm, intake, connect } = await startRig(t);
    intake.onEvent = ({ text }) => {
      if (text === 'First' && intake.events.length === 0) throw new Error('The database is down');
    };
    await connect();
    dm.send('First');
    dm.send('Second');
    discord.addChannel().send('Elsewhere');
    await t.expect.poll(intake.texts).toEqual(['Elsewhere', 'First', 'Second']);
  });

  test('one delivered twice has one key', async (t) => {
    const { discord, dm, intake, connect } = await startRig(t);
    await connect();
    discord.deliverNextTwice();
    dm.send('Same');
    dm.send('Same');
    await t.expect.poll(() => intake.events).toHaveLength(3);
    const [first, repeat, second] = intake.events.map(({ key }) => key);
    t.expect(repeat).toBe(first);
    t.expect(second).not.toBe(first);
  });
});

describe.concurrent('✅', () => {
  test('counts in a DM that this connection has never seen', async (t) => {
    const { discord, intake, connect, surface } = await startRig(t);
    const ada = discord.addUser('Ada');
    const dm = discord.dm(ada);
    const id = await surface.post(dm.place, { body: 'Why?' }, 'k');
    await connect();
    dm.react({ id });
    await t.expect
      .poll(() => intake.events)
      .toMatchObject([
        {
          type: 'reaction',
          emoji: '✅',
          messageId: id,
          place: dm.place,
          sender: { id: ada.id, name: 'Ada' },
        },
      ]);
  });

  test('counts on the message that a thread grew from', async (t) => {
    const { discord, intake, connect, surface } = await startRig(t);
    const channel = discord.addChannel();
    channel.deny('CreatePrivateThreads');
    const start = channel.send('Link', { mention: true });
    const thread = await surface.threads.open(channel.place, {
      name: 'A',
      senderId: discord.owner.id,
      fromMessageId: start.id,
    });
    await connect();
    channel.react(start);
    await t.expect
      .poll(() => intake.events)
      .toMatchObject([{ type: 'reaction', messageId: thread.id, place: channel.place }]);
  });

  test('has one key when delivered twice, and a new one when taken back and given again', async (t) => {
    const { discord, dm, intake, connect, surface } = await startRig(t);
    const message = { id: await surface.post(dm.place, { body: 'Why?' }, 'k') };
    await connect();
    discord.deliverNextTwice();
    dm.react(message);
    dm.unreact(message);
    dm.react(message);
    await t.expect.poll(() => intake.events).toHaveLength(3);
    const [first, repeat, again] = intake.events.map(({ key }) => key);
    t.expect(repeat).toBe(first);
    t.expect(again).not.toBe(first);
  });
});

describe.concurrent('an attachment', () => {
  const content = Buffer.from([0, 255, 37, 80, 68, 70]);

  async function attach(t, upload = {}) {
    const { discord, dm, intake, connect } = await startRig(t);
    await connect();
    const message = dm.send('', { files: [{ name: 'my paper.pdf', content, ...upload }] });
    await t.expect.poll(() => intake.events).toHaveLength(1);
    return { discord, dm, message, download: intake.events[0].attachments[0].download };
  }

  test('arrives byte for byte, after a 500 and from an expired address', async (t) => {
    const { discord, download } = await attach(t);
    discord.expireFileUrls();
    discord.fail('download', 500);
    t.expect(await download()).toEqual(content);
  });

  test('over the limit is refused without a download', async (t) => {
    const { discord, download } = await attach(t, { size: MAX_SOURCE_BYTES + 1 });
    await t.expect(download()).rejects.toThrow(/my paper.pdf is over the limit of \d+ MB/);
    t.expect(discord.calls.map(({ kind }) => kind)).not.toContain('download');
  });

  test('larger than it claims is refused too', async (t) => {
    const { download } = await attach(t, { content: Buffer.alloc(MAX_SOURCE_BYTES + 1), size: 1 });
    await t.expect(download()).rejects.toThrow('over the limit');
  });

  test('that cannot be had says why', async (t) => {
    const { discord, dm, message, download } = await attach(t);
    const outage = discord.fail('download', 'drop-before', { times: Infinity });
    await t.expect(download()).rejects.toMatchObject({
      name: 'UserError',
      message: t.expect.stringContaining('could not be downloaded'),
    });
    outage.lift();
    dm.deleteMessage(message);
    discord.expireFileUrls();
    await t.expect(download()).rejects.toThrow('Discord no longer has my paper.pdf');
  });
});
