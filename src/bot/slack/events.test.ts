import { test } from 'vitest';
import { startSlack } from '../../../test/stand-ins/slack/index.ts';
import { startRig } from '../../../test/stand-ins/slack/rig.ts';

test.concurrent('a message comes with its place, its sender and plain text', async (context) => {
  const { expect } = context;
  const { connect, slack, intake, called } = await startRig(context);
  await connect();
  const grace = slack.addUser('Grace', { timeZone: 'Asia/Tokyo' });
  const dm = slack.dm(grace);
  const root = dm.send(`a < b ✅ <@${slack.owner.id}> https://a.org/?x=1&y=2`);
  dm.threadOf(root).send('a reply', { broadcast: true });
  await expect.poll(intake.texts).toEqual(['a < b ✅ @Ada https://a.org/?x=1&y=2', 'a reply']);
  expect(intake.events).toMatchObject([
    {
      messageId: root.id,
      place: { id: dm.id, kind: 'channel', shared: false },
      sender: { id: grace.id, name: 'Grace', timeZone: 'Asia/Tokyo' },
      respond: undefined,
    },
    { place: { id: root.id, kind: 'thread', parentId: dm.id, shared: false } },
  ]);
  expect(called('users.info')).toHaveLength(2);
});

test.concurrent('a mention that arrives as two events, each maybe twice, is one', async (context) => {
  const { expect } = context;
  const { connect, slack, intake } = await startRig(context);
  await connect();
  for (const type of ['public', 'private', 'group-dm'] as const) {
    const channel = slack.addChannel(type, type);
    slack.deliverNextTwice();
    channel.send(type, { mention: true });
    channel.send('end');
    await expect.poll(intake.texts).toEqual([type, 'end']);
    expect(intake.events.splice(0)[0]).toMatchObject({
      mentionsBot: true,
      place: { kind: 'channel', shared: true },
    });
  }
});

test.concurrent('chatter costs no call, and what no person wrote is left out', async (context) => {
  const { expect } = context;
  const { connect, slack, intake, surface, called } = await startRig(context);
  await connect();
  const channel = slack.addChannel();
  await surface.post(channel.place, { body: 'Mine' }, 'key');
  channel.sendAutomatic('notice', 'joined');
  channel.sendAutomatic('webhook', 'deployed');
  channel.send('lunch?');
  await expect.poll(intake.texts).toEqual(['lunch?']);
  expect(called('users.info')).toEqual([]);
});

test.concurrent.for([500, 429, 'hang'] as const)(
  'a lookup that fails with %s loses no message',
  async (fault, context) => {
    const { connect, slack, dm, intake } = await startRig(context);
    await connect();
    slack.fail('users.info', fault);
    dm.send('hello');
    await context.expect
      .poll(() => intake.events)
      .toMatchObject([{ text: 'hello', sender: { id: slack.owner.id } }]);
  },
);

test.concurrent('events outlast a database that is away, in their order', async (context) => {
  const { connect, dm, intake } = await startRig(context);
  await connect();
  let failures = 2;
  intake.onEvent = () => failures-- > 0 && Promise.reject(new Error('The database is away'));
  const root = dm.send('first');
  dm.threadOf(root).send('a reply to it');
  await context.expect.poll(intake.texts).toEqual(['first', 'a reply to it']);
});

test.concurrent('✅ counts right after a start, also on the root of a thread', async (context) => {
  const { expect } = context;
  const { connect, slack, dm, intake } = await startRig(context);
  const root = dm.send('A paper');
  const reply = dm.threadOf(root).send('My words');
  await connect();
  slack.deliverNextTwice();
  dm.react(root);
  dm.react(reply);
  await expect
    .poll(() => intake.events)
    .toMatchObject([
      { type: 'reaction', emoji: '✅', messageId: root.id, place: dm.place },
      { type: 'reaction', emoji: '✅', messageId: reply.id, place: dm.place },
    ]);
});

test.concurrent('edits and deletions by people amend, and nothing else does', async (context) => {
  const { expect } = context;
  const { connect, slack, intake, surface } = await startRig(context);
  await connect();
  const channel = slack.addChannel();
  const root = channel.send('A papr', { mention: true });
  const thread = channel.threadOf(root);
  const mine = await surface.post(channel.place, { body: 'One' }, 'key');
  await surface.edit(channel.place, mine, { body: 'Two' });
  await surface.remove(channel.place, mine);
  channel.edit(root, `<@${slack.bot.id}> A paper & more`);
  channel.unfurl(root);
  const reply = thread.send('Mine');
  channel.deleteMessage(root);
  await expect.poll(() => intake.amendments).toHaveLength(2);
  thread.deleteMessage(reply);
  await expect
    .poll(() => intake.amendments)
    .toEqual([
      { messageId: root.id, text: 'A paper & more' },
      { messageId: root.id, text: null },
      { messageId: reply.id, text: null },
    ]);
  expect(intake.texts()).toEqual(['A papr', 'Mine']);
});

test.concurrent('files download with the token, and a clip is a voice message', async (context) => {
  const { expect } = context;
  const { connect, slack, dm, intake } = await startRig(context);
  await connect();
  dm.send('', {
    files: [{ name: 'page.html', content: '<p>Hi</p>' }],
    voice: { name: 'clip.m4a', content: 'sound' },
  });
  await expect.poll(intake.texts).toEqual(['']);
  const [page, clip] = intake.events[0].attachments;
  expect([page.isVoice, clip.isVoice]).toEqual([false, true]);
  slack.fail('download', 500);
  expect(Buffer.from(await page.download()).toString()).toBe('<p>Hi</p>');
  slack.options.scopes = slack.options.scopes.filter((scope) => scope !== 'files:read');
  await expect(clip.download()).rejects.toThrow(/clip.m4a.*files:read/);
});

test.concurrent('a file that is too large or kept elsewhere is not fetched', async (context) => {
  const { expect } = context;
  const { connect, dm, intake, called } = await startRig(context);
  const elsewhere = await startSlack();
  context.onTestFinished(elsewhere.close);
  await connect();
  const files = [
    { name: 'big.pdf', size: 2 ** 30 },
    { name: 'doc', url: elsewhere.env.SLACK_API_URL },
  ];
  dm.send('two files', { files });
  await expect.poll(intake.texts).toEqual(['two files']);
  const [big, external] = intake.events[0].attachments;
  await expect(big.download()).rejects.toThrow(/over the limit/);
  await expect(external.download()).rejects.toThrow(/upload the file itself/);
  expect([...called('files-pri'), ...elsewhere.calls]).toEqual([]);
});
