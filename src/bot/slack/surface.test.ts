import { test } from 'vitest';
import { startRig } from '../../../test/stand-ins/slack/rig.ts';

const EQUATION = { body: 'Entropy:', equations: ['H = -\\sum_i p_i \\log p_i'] };

test.concurrent('a whole answer is posted once, pings nobody and unfurls nothing', async (context) => {
  const { slack, surface, startThread, called } = await startRig(context);
  const thread = startThread();
  const body = `<!channel> <@${slack.owner.id}> @here https://a.org/paper`;
  const id = await surface.post(thread.place, { body }, 'key');
  context.expect(thread.botMessages()).toMatchObject([{ id, unfurls: false }]);
  context.expect(called('chat.')).toEqual(['chat.postMessage']);
  await surface.post(thread.place, { body, preview: true }, 'other');
});

test.concurrent('a 429 on part two of four leaves all parts in order, once', async (context) => {
  const { slack, dm, surface } = await startRig(context);
  const paragraphs = ['a', 'b', 'c', 'd'].map((letter) => letter.repeat(2500));
  slack.fail('post', 429, { nth: 2 });
  for (const part of surface.layOut({ body: paragraphs.join('\n\n') }))
    await surface.post(dm.place, part, 'key');
  context.expect(dm.botMessages().map(({ text }) => text)).toEqual(paragraphs);
});

test.concurrent('a post of unknown outcome is not repeated, and is found without the roots', async (context) => {
  const { expect } = context;
  const { slack, dm, surface } = await startRig(context);
  const thread = await surface.threads.open(dm.place, { name: 'A paper', senderId: slack.owner.id });
  dm.send('Not the bot’s');
  for (const chat of [dm, dm.threadOf(thread)]) {
    slack.fail('post', '500-after');
    await expect(surface.post(chat.place, { body: 'Lost' }, 'key')).rejects.toMatchObject({
      code: 'unknown',
    });
    expect(await surface.postedSince(chat.place, new Date(0))).toEqual([chat.last().id]);
    expect(await surface.postedSince(chat.place, new Date(Date.now() + 60_000))).toEqual([]);
  }
});

test.concurrent('failures say whether they can pass', async (context) => {
  const { expect } = context;
  const { slack, surface } = await startRig(context);
  const channel = slack.addChannel();
  const post = () => surface.post(channel.place, { body: 'Hi' }, 'key');
  const id = await post();
  await surface.remove(channel.place, id);
  await surface.remove(channel.place, id);
  await expect(surface.edit(channel.place, id, { body: 'Hi' })).rejects.toMatchObject({
    code: 'message-gone',
  });
  for (const fault of ['proxy-page', { error: 'internal_error' }, { error: 'token_revoked' }] as const) {
    slack.fail('post', fault);
    await expect(post()).rejects.toMatchObject({ code: 'unknown' });
  }
  channel.archive();
  await expect(post()).rejects.toMatchObject({ code: 'refused' });
});

test.concurrent('a file rides on its message, once, or is excused', async (context) => {
  const { expect } = context;
  const { slack, dm, surface } = await startRig(context);
  const message = { body: 'The start', file: { name: 'reply.md', text: 'All of it ✅' } };
  await surface.edit(dm.place, await surface.post(dm.place, message, 'key'), message);
  expect(dm.botMessages()).toMatchObject([{ files: [message.file] }]);
  slack.options.scopes = ['chat:write'];
  await surface.post(dm.place, message, 'other');
  expect(dm.last().text).toMatch(/The start.*files:write/s);
});

test.concurrent('an equation is a picture once Slack has it ready, and text if it cannot be', async (context) => {
  const { expect } = context;
  const { slack, surface, newSurface, startThread, called } = await startRig(context);
  const thread = startThread();
  const id = await surface.post(thread.place, { body: 'Entropy:', preview: true }, 'key');
  slack.fail('chat.update', { error: 'invalid_blocks' });
  await surface.edit(thread.place, id, EQUATION);
  await surface.edit(thread.place, id, EQUATION);
  expect(thread.last().files.map(({ bytes }) => bytes.subarray(1, 4).toString())).toEqual(['PNG']);
  expect(called('upload')).toHaveLength(1);
  slack.fail('upload', 500);
  await newSurface().post(thread.place, EQUATION, 'other');
  expect(thread.last()).toMatchObject({ files: [], text: expect.stringContaining('log') });
});

test.concurrent('a thread grows from the given message, or from a root that follows its name', async (context) => {
  const { expect } = context;
  const { slack, surface } = await startRig(context);
  const { open, rename, mention } = surface.threads;
  const channel = slack.addChannel();
  const senderId = slack.owner.id;
  const own = await open(channel.place, { name: 'Long '.repeat(26), senderId });
  expect(own).toEqual(channel.threadOf(channel.last()).place);
  expect(channel.text()).toMatch(/^Long .{1,94}…$/);
  await rename(own, 'Short');
  for (const fromMessageId of [
    channel.send('Mine').id,
    await surface.post(channel.place, { body: 'A card' }, 'key'),
  ]) {
    const thread = await open(channel.place, { name: 'A paper', senderId, fromMessageId });
    expect(thread.id).toBe(fromMessageId);
    await rename(thread, 'Renamed');
  }
  expect(channel.messages().map(({ text }) => text)).toEqual(['Short', 'Mine', 'A card']);
  expect(mention(own)).toMatch(
    new RegExp(`^\\[.+\\]\\(https://.*slack.com/archives/${channel.id}/p\\d{16}\\?`),
  );
  channel.removeBot();
  await expect(open(channel.place, { name: 'A paper', senderId })).rejects.toMatchObject({
    code: 'refused',
    message: expect.stringContaining('/invite'),
  });
});

test.concurrent('a status outlasts typing, and ends with the reply even if it is late', async (context) => {
  const { expect } = context;
  const { surface, startThread } = await startRig(context);
  const thread = startThread();
  await surface.showStatus(thread.place, 'Reading the paper…');
  await surface.showTyping(thread.place);
  expect(thread.status()).toBe('Reading the paper…');
  await Promise.all([surface.post(thread.place, { body: 'Done' }, 'key'), surface.showTyping(thread.place)]);
  await expect.poll(thread.status).toBe('');
});

test.concurrent('a DM is opened as a private top level', async (context) => {
  const { slack, dm, surface } = await startRig(context);
  context.expect(await surface.openDirect(slack.owner.id)).toEqual(dm.place);
});
