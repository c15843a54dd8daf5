import { describe, test } from 'vitest';
import { startRig } from '../../../test/stand-ins/discord/rig.ts';

const oneClearLine = (t, words: string) => ({
  name: 'UserError',
  message: t.expect.stringMatching(new RegExp(`^[^\n]*${words}[^\n]*$`)),
});

describe.concurrent('connecting', () => {
  test('registers the commands for servers and DMs, and gives the invitation', async (t) => {
    const { discord, connect } = await startRig(t);
    discord.fail(({ method }) => method === 'PUT', 500);
    const { greeting } = await connect({ DISCORD_TOKEN: `Bot ${discord.env.DISCORD_TOKEN}` });
    t.expect(discord.commands()).toMatchObject([
      { name: 'spark', contexts: [0, 1], options: [{ name: 'url' }, { name: 'file' }] },
      { name: 'help' },
    ]);
    t.expect(greeting).toContain('as codde.');
    t.expect(greeting).toMatch(/client_id=\d+&scope=bot\+applications.commands&permissions=377957239808$/);
  });

  test.for([false, true])('names the application’s owner (team: %s)', async (team, t) => {
    const { discord, intake, connect } = await startRig(t, { team });
    await connect();
    t.expect(intake.owners()).toEqual([discord.owner.id]);
  });

  test('a bad token gives one clear line', async (t) => {
    const { connect, logs } = await startRig(t);
    await t
      .expect(connect({ DISCORD_TOKEN: 'wrong' }))
      .rejects.toMatchObject(oneClearLine(t, 'rejected DISCORD_TOKEN'));
    t.expect(logs).toEqual([]);
  });

  test.for(['drop-before', 'proxy-page'])('so does a Discord that is out of reach: %s', async (fault, t) => {
    const { discord, connect } = await startRig(t);
    discord.fail(() => true, fault, { times: Infinity });
    await t.expect(connect()).rejects.toMatchObject(oneClearLine(t, 'Could not reach Discord at http'));
  });

  test('without the Message Content intent, it says so once and reads DMs and mentions', async (t) => {
    const { discord, dm, intake, connect, logs } = await startRig(t, { messageContent: false });
    const channel = discord.addChannel();
    await connect();
    t.expect(logs).toEqual([t.expect.stringContaining('Privileged Gateway Intents')]);
    dm.send('Direct');
    channel.send('Mentioned', { mention: true });
    await t.expect.poll(() => intake.texts().sort()).toEqual(['Direct', 'Mentioned']);
  });

  test('a token that is reset while running is reported', async (t) => {
    const { discord, connect, logs } = await startRig(t);
    await connect();
    discord.disconnect(4004);
    await t.expect.poll(() => logs).toEqual([t.expect.stringContaining('rejected DISCORD_TOKEN')]);
  });
});
