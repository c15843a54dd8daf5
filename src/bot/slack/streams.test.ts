import { type TestContext, test } from 'vitest';
import type { SlackOptions } from '../../../test/stand-ins/slack/index.ts';
import { startRig } from '../../../test/stand-ins/slack/rig.ts';

const preview = (body: string) => ({ body, preview: true });
const FINAL = { body: 'One two three!', note: 'A note', buttons: [{ id: 'save', label: 'Save' }] };
const WHOLE = [{ text: 'One two three!\nA note', buttons: ['Save'], streaming: false }];

/** A reply that has shown its first word. */
async function startReply(context: TestContext, options?: SlackOptions) {
  const rig = await startRig(context, options);
  const thread = rig.startThread(rig.slack.addChannel());
  const place = { ...thread.place, accountId: rig.slack.owner.id };
  const id = await rig.surface.post(place, preview('One'), 'key');
  return { ...rig, thread, place, id, edit: (message) => rig.surface.edit(place, id, message) };
}

test.concurrent('the first word shows at once, the rest is appended, and the end brings the buttons', async (context) => {
  const { expect } = context;
  const { thread, edit, called } = await startReply(context);
  expect(thread.botMessages()).toMatchObject([{ text: 'One', streaming: true }]);
  await edit(preview('One two'));
  await edit(preview('One two'));
  await edit(FINAL);
  expect(thread.botMessages()).toMatchObject(WHOLE);
  expect(called('chat.')).toEqual(['chat.startStream', 'chat.appendStream', 'chat.stopStream']);
  await edit({ ...FINAL, buttons: [] });
  expect(thread.last()).toMatchObject({ text: WHOLE[0].text, buttons: [] });
});

test.concurrent('without streaming it posts and updates, and does not ask again', async (context) => {
  const { thread, edit, called, surface, place } = await startReply(context, { streaming: false });
  await edit(FINAL);
  context.expect(thread.botMessages()).toMatchObject(WHOLE);
  await surface.post(place, preview('Next'), 'next');
  context.expect(called('chat.startStream')).toHaveLength(1);
});

test.concurrent('when Slack closes the stream during a pause, the rest arrives by editing', async (context) => {
  const { slack, thread, edit } = await startReply(context);
  slack.expireStreams();
  await edit(preview('One two'));
  context.expect(thread.text()).toBe('One two');
  await edit(FINAL);
  context.expect(thread.botMessages()).toMatchObject(WHOLE);
});

test.concurrent.for([preview('Anew'), { title: 'Anew' }, { body: 'Anew' }])(
  'what does not extend the stream replaces it: %j',
  async (message, context) => {
    const { thread, edit } = await startReply(context);
    await edit(message);
    context.expect(thread.botMessages()).toMatchObject([{ text: 'Anew', streaming: false }]);
  },
);

test.concurrent('another process finds and finishes a stream that was left open', async (context) => {
  const { thread, place, id, newSurface } = await startReply(context);
  const next = newSurface();
  context.expect(await next.postedSince(place, new Date(0))).toEqual([id]);
  await next.edit(place, id, FINAL);
  context.expect(thread.botMessages()).toMatchObject(WHOLE);
});

test.concurrent('after the stop button the text stands still until it is whole', async (context) => {
  const { thread, id, edit } = await startReply(context);
  thread.stopStream({ id });
  await edit(preview('One two'));
  await edit(preview('One two three'));
  context.expect(thread.text()).toBe('One');
  await edit(FINAL);
  context.expect(thread.botMessages()).toMatchObject(WHOLE);
});

const UNKNOWN_OUTCOMES = ([500, '500-after', 'drop-before', 'drop-after'] as const).flatMap((fault) => [
  { fault, on: 'an append', message: preview('One two') },
  { fault, on: 'the stop', message: FINAL },
]);

test.concurrent.for(UNKNOWN_OUTCOMES)(
  '$fault on $on loses and doubles nothing',
  async ({ fault, message }, context) => {
    const { slack, thread, edit } = await startReply(context);
    slack.fail('edit', fault);
    await context.expect(edit(message)).rejects.toMatchObject({ code: 'unknown' });
    await edit(FINAL);
    context.expect(thread.botMessages()).toMatchObject(WHOLE);
  },
);

test.concurrent('a preview gives way to a 429, and a final text waits it out', async (context) => {
  const { slack, thread, edit, called } = await startReply(context);
  slack.fail('edit', 429, { times: 2 });
  await context.expect(edit(preview('One two'))).rejects.toMatchObject({ code: 'unknown' });
  await edit(FINAL);
  context.expect(thread.botMessages()).toMatchObject(WHOLE);
  context
    .expect(called('chat.').slice(1))
    .toEqual(['chat.appendStream', 'chat.stopStream', 'chat.stopStream']);
});

test.concurrent('a stream that was deleted is reported gone', async (context) => {
  const { thread, id, edit } = await startReply(context);
  thread.deleteMessage({ id });
  await context.expect(edit(preview('One two'))).rejects.toMatchObject({ code: 'message-gone' });
});

test.concurrent('many replies at once share the limits, and all end whole without a 429', async (context) => {
  const { expect } = context;
  const { slack, surface, startThread } = await startRig(context, { rateLimitWindowMs: 60_000 });
  const threads = Array.from({ length: 24 }, (_, index) =>
    startThread(slack.dm(slack.addUser(`User ${index}`))),
  );
  const failures = new Set();
  await Promise.all(
    threads.map(async ({ place }) => {
      const id = await surface.post(place, preview('O'), 'key');
      for (let length = 2; length < FINAL.body.length; length++)
        await surface
          .edit(place, id, preview(FINAL.body.slice(0, length)))
          .catch(({ code }) => failures.add(code));
      await surface.edit(place, id, FINAL);
    }),
  );
  expect([...failures]).toEqual(['unknown']);
  for (const thread of threads) expect(thread.botMessages()).toMatchObject(WHOLE);
  expect(slack.calls.filter(({ status }) => status === 429)).toEqual([]);
});

test.concurrent('a link ends the stream before it shows, since a stream would unfurl it', async (context) => {
  const { slack, thread, edit } = await startReply(context);
  await edit(preview('One two https://example.org/a and on'));
  context.expect(thread.botMessages()).toMatchObject([{ streaming: false, unfurls: false }]);
  const streamed = slack.calls.filter(({ method }) => method.endsWith('Stream'));
  context.expect(JSON.stringify(streamed)).not.toContain('example.org');
});
