import { describe, test } from 'vitest';
import { startRig, startThread } from '../../../test/stand-ins/discord/rig.ts';

const HOUR_MS = 3_600_000;

describe.concurrent('what was missed', () => {
  test('is taken once, however often the bot restarts', async (t) => {
    const { dm, intake, connect } = await startRig(t);
    const expected = [];
    for (const round of [1, 2, 3, 4]) {
      dm.send(`Missed ${round}`);
      const connection = await connect();
      dm.send(`Live ${round}`);
      expected.push(`Missed ${round}`, `Live ${round}`);
      await t.expect.poll(intake.texts).toContain(`Live ${round}`);
      await connection.close();
    }
    t.expect(intake.texts()).toEqual(expected);
  });

  test('is replayed after a cut connection, and read from the history after a lost session', async (t) => {
    const { discord, dm, intake, connect } = await startRig(t);
    await connect();
    dm.send('Live');
    await t.expect.poll(intake.texts).toEqual(['Live']);
    for (const code of [undefined, 4000, 1001]) {
      discord.disconnect(code);
      dm.send(`Cut ${code}`);
      await t.expect.poll(intake.texts).toContain(`Cut ${code}`);
    }
    discord.invalidateSession();
    dm.send('Lost');
    await t.expect.poll(intake.texts).toEqual(['Live', 'Cut undefined', 'Cut 4000', 'Cut 1001', 'Lost']);
    t.expect(discord.sessions.identified).toBeGreaterThan(1);
    t.expect(discord.sessions.resumed).toBeGreaterThan(0);
  });

  test('comes in order over many pages and failures, before anything new', async (t) => {
    const { discord, dm, intake, connect } = await startRig(t);
    await intake.follow(dm.place, discord.owner, dm.send('Seen').id);
    const missed = Array.from({ length: 230 }, (_, index) => dm.send(`Missed ${index}`).text);
    const { struck } = discord.fail('history', 500, { nth: 3, times: 2 });
    await connect();
    await struck;
    dm.send('New');
    await t.expect.poll(intake.texts).toEqual([...missed, 'New']);
  });

  test('on a first start, means the owner’s unanswered DMs of the last day', async (t) => {
    const { dm, intake, connect, surface } = await startRig(t);
    dm.send('Old', { at: Date.now() - 25 * HOUR_MS });
    dm.send('Recent', { at: Date.now() - HOUR_MS });
    const connection = await connect();
    await t.expect.poll(intake.texts).toEqual(['Recent']);
    await connection.close();

    intake.cursors.clear();
    await surface.post(dm.place, { body: 'An answer' }, 'k');
    dm.send('Unanswered');
    await connect();
    await t.expect.poll(intake.texts).toEqual(['Recent', 'Unanswered']);
  });

  test('in a thread comes with its sender’s roles, past places that are gone or closed', async (t) => {
    const rig = await startRig(t);
    const { discord, intake } = rig;
    const [gone, closed, open] = [await startThread(rig), await startThread(rig), await startThread(rig)];
    for (const { thread } of [gone, closed, open]) {
      await intake.follow(thread.place, discord.owner, thread.id);
      thread.send('Missed');
    }
    gone.thread.destroy();
    closed.channel.deny('ViewChannel');
    open.thread.archive();
    discord.owner.roles.push('7');
    await rig.connect();
    await t.expect
      .poll(() => intake.events)
      .toMatchObject([{ place: open.thread.place, text: 'Missed', sender: { roles: ['7'] } }]);
    t.expect(rig.logs).toEqual([]);
  });

  test('includes what could not be stored before a shutdown', async (t) => {
    const { dm, intake, connect, logs } = await startRig(t);
    const connection = await connect();
    intake.onEvent = ({ text }) => text === 'First' && Promise.reject(new Error('The database is down'));
    dm.send('First');
    dm.send('Second');
    await t.expect.poll(() => logs.join()).toContain('The database is down');
    await connection.close();
    intake.onEvent = () => {};
    await connect();
    await t.expect.poll(intake.texts).toEqual(['First', 'Second']);
  });
});
