import fc from 'fast-check';
import { test } from 'vitest';
import { card } from '../../../test/stand-ins/discord/cards.ts';
import { openApiProblem } from '../../../test/stand-ins/discord/openapi.ts';
import { startRig, startThread } from '../../../test/stand-ins/discord/rig.ts';

// With `openApi`, a call that Discord's OpenAPI file rules out is a violation, and fails the test.

test('the file rules out what it should', ({ expect }) => {
  const post = 'POST /channels/:channel/messages';
  expect(openApiProblem(post, { content: 'Fine' })).toBeUndefined();
  expect(openApiProblem(post, { nonce: 'x'.repeat(26) })).toContain('nonce');
  expect(openApiProblem('POST /channels/:channel/letters', {})).toBe('the route does not exist');
});

test('generated cards can be posted and edited', async (t) => {
  const { dm, surface } = await startRig(t, { openApi: true });
  let count = 0;
  for (const part of fc.sample(card, { seed: 1, numRuns: 40 }).flatMap(surface.layOut)) {
    await surface.edit(dm.place, await surface.post(dm.place, part, `k${count++}`), part);
  }
  t.expect(dm.botMessages()).toHaveLength(count);
});

test('commands, answers, forms and threads are as the file has them', async (t) => {
  const rig = await startRig(t, { openApi: true });
  const { discord, dm, intake, surface } = rig;
  const fields = [{ name: 'title', label: 'Title', value: 'A', maxLength: 80 }];
  intake.openForm = async () => ({ form: { title: 'Edit', fields } });
  intake.onEvent = ({ name, respond }) =>
    name !== 'spark' && respond({ title: 'Card', buttons: [{ id: 'b', label: 'Edit', opensForm: true }] });
  await rig.connect();
  await dm.command('help');
  await t.expect.poll(() => intake.events).toHaveLength(1);
  await (await dm.click('Edit')).form.submit();
  await dm.command('spark');
  await t.expect.poll(() => discord.calls.at(-1)).toMatchObject({ method: 'DELETE', status: 204 });

  const { channel, thread } = await startThread(rig);
  thread.archive();
  await surface.threads.rename(thread.place, 'New');
  await surface.showTyping(thread.place);
  await surface.remove(thread.place, await surface.post(thread.place, { body: 'A' }, 'k'));
  channel.deny('CreatePrivateThreads');
  intake.onEvent = () => {};
  for (const fromMessageId of [undefined, channel.send('Link').id]) {
    await surface.threads.open(channel.place, { name: 'B', senderId: discord.owner.id, fromMessageId });
  }
  t.expect(channel.threads().map((each) => each.name())).toEqual(['New', 'B', 'B']);
});
