import { test } from 'vitest';
import { startRig } from '../../../test/stand-ins/slack/rig.ts';

const HOUR_MS = 3_600_000;
const cursorOf = ({ id }: { id: string }) => id.split(':')[1];

test.concurrent('a DM sent while the bot is down is handed over once, over three reconnects', async (context) => {
  const { expect } = context;
  const { connect, slack, dm, intake, called } = await startRig(context);
  intake.ownerIds = [slack.owner.id];
  dm.send('too old', { at: Date.now() - 30 * HOUR_MS });
  dm.send('missed');
  await connect();
  await expect.poll(intake.texts).toEqual(['missed']);
  for (let count = 1; count <= 3; count++) {
    const reads = called('conversations.history').length;
    slack.disconnect();
    await expect.poll(() => called('conversations.history').length).toBeGreaterThan(reads);
  }
  dm.send('live');
  await expect.poll(intake.texts).toEqual(['missed', 'live']);
});

test.concurrent('a new installation leaves answered messages alone', async (context) => {
  const { connect, slack, dm, intake, surface, startThread } = await startRig(context);
  intake.ownerIds = [slack.owner.id];
  await surface.post(startThread().place, { body: 'An answer' }, 'key');
  dm.send('unanswered');
  await connect();
  await context.expect.poll(intake.texts).toEqual(['unanswered']);
});

test.concurrent('missed messages come page by page, in order, before a live one', async (context) => {
  const { connect, slack, intake, startThread } = await startRig(context, { pageSize: 2 });
  const thread = startThread(slack.addChannel());
  await intake.follow(thread.place, null, cursorOf(thread.send('seen')));
  const missed = ['1', '2', '3', '4', '5'];
  for (const text of missed) thread.send(text);
  slack.fail('history', 500);
  slack.fail('history', 429, { nth: 3 });
  await connect();
  thread.send('live');
  await context.expect.poll(intake.texts).toEqual([...missed, 'live']);
});

test.concurrent('replies to a missed DM come too, and a closed place holds nothing up', async (context) => {
  const { connect, slack, dm, intake, startThread } = await startRig(context);
  const closed = startThread(slack.addChannel());
  await intake.follow(closed.place, null, '1.0');
  closed.removeBot();
  await intake.follow(dm.place, null, '1.0');
  startThread().send('and more');
  await connect();
  await context.expect.poll(intake.texts).toEqual(['A paper', 'and more']);
});

test.concurrent('many threads are read within the tier, and one that is in use goes first', async (context) => {
  const { expect } = context;
  const { connect, slack, intake, startThread } = await startRig(context, { rateLimitWindowMs: 60_000 });
  const threads = Array.from({ length: 80 }, () => startThread());
  for (const thread of threads) await intake.follow(thread.place, null, '1.0');
  threads[79].send('missed');
  await connect();
  await expect
    .poll(() => slack.calls.filter(({ kind }) => kind === 'history').length)
    .toBeGreaterThanOrEqual(20);
  threads[79].send('live');
  await expect.poll(intake.texts).toEqual(['missed', 'live']);
  expect(slack.calls.filter(({ status }) => status === 429)).toEqual([]);
});
