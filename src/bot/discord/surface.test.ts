// Loaded before discord.js, as in the product: its own uploads fail in that order.
import 'undici';
import { describe, test } from 'vitest';
import { startRig, startThread } from '../../../test/stand-ins/discord/rig.ts';

const numbered = (count: number) => Array.from({ length: count }, (_, at) => `Point ${at}.`).join('\n');
const statusesOf = (discord, kind) => discord.calls.filter((c) => c.kind === kind).map((c) => c.status);

async function postAll(surface, place, card) {
  for (const [index, part] of surface.layOut(card).entries()) await surface.post(place, part, `k${index}`);
}

describe.concurrent('posting', () => {
  test('a short reply is one request, and needs no gateway', async (t) => {
    const { discord, dm, surface } = await startRig(t);
    const id = await surface.post(dm.place, { body: 'Why?' }, 'k');
    t.expect(dm.botMessages()).toMatchObject([{ id, text: 'Why?' }]);
    t.expect(discord.calls).toHaveLength(1);
  });

  test('after a 429 on part two of four, all parts stand in order, once', async (t) => {
    const { discord, dm, surface } = await startRig(t);
    discord.fail('post', 429, { nth: 2 });
    await postAll(surface, dm.place, { body: numbered(650) });
    t.expect(statusesOf(discord, 'post')).toEqual([200, 429, 200, 200, 200]);
    t.expect(dm.text()).toBe(numbered(650));
  });

  test('a runaway reply keeps to the channel’s rate limit, and its file arrives whole', async (t) => {
    const { discord, dm, surface } = await startRig(t, { rateLimitWindowMs: 1000 });
    const body = `注意 😀\n${numbered(3000)}`;
    await postAll(surface, dm.place, { body });
    t.expect(statusesOf(discord, 'post')).toEqual(Array(8).fill(200));
    t.expect(dm.last().files).toEqual([{ name: 'reply.md', text: body }]);
  });

  test.for([
    [500, 0],
    ['drop-before', 0],
    ['proxy-page', 0],
    ['500-after', 1],
    ['drop-after', 1],
  ])(
    'after %s a post is not repeated, can be looked for, and is safe to send again',
    async ([fault, stood], t) => {
      const { discord, dm, surface } = await startRig(t);
      const post = () => surface.post(dm.place, { body: 'Once' }, 'k');
      const since = new Date();
      discord.fail('post', fault);
      await t.expect(post()).rejects.toMatchObject({ name: 'SurfaceError', code: 'unknown' });
      t.expect(discord.calls).toHaveLength(1);
      t.expect(await surface.postedSince(dm.place, since)).toHaveLength(stood);
      const id = await post();
      t.expect(dm.botMessages()).toMatchObject([{ id, text: 'Once' }]);
    },
  );

  test('postedSince reads every page, and leaves out what the bot did not post', async (t) => {
    const { dm, surface, connect, intake } = await startRig(t);
    intake.onEvent = (event) => event.respond?.({ body: 'An answer' });
    await connect();
    await surface.post(dm.place, { body: 'Before' }, 'k0');
    const since = new Date(Date.now() + 2);
    await t.expect.poll(Date.now).toBeGreaterThan(since.getTime());
    const first = await surface.post(dm.place, { body: 'First' }, 'k1');
    await dm.command('help');
    for (let count = 0; count < 120; count++) dm.send('Chatter');
    const second = await surface.post(dm.place, { body: 'Second' }, 'k2');
    t.expect(await surface.postedSince(dm.place, since)).toEqual([first, second]);
  });

  test('neither a post nor an edit pings or unfurls', async (t) => {
    const { discord, dm, surface } = await startRig(t);
    const body = `@everyone <@${discord.owner.id}> https://example.org`;
    const id = await surface.post(dm.place, { body }, 'k');
    t.expect(dm.last()).toMatchObject({ text: body, unfurls: false });
    await surface.edit(dm.place, id, { body: `${body} @here` });
    t.expect(dm.last().unfurls).toBe(false);
    t.expect(discord.violations).toEqual([]);
  });

  test.for([
    ['blocked', (dm) => dm.deny('SendMessages')],
    ['gone', (dm) => dm.destroy()],
  ])('a place that is %s refuses, and the error holds no text of the message', async ([, spoil], t) => {
    const { dm, surface } = await startRig(t);
    spoil(dm);
    const error = await surface.post(dm.place, { body: 'Secret' }, 'k').catch((failure) => failure);
    t.expect(error.code).toBe('refused');
    t.expect(JSON.stringify([error.message, error.cause, error])).not.toContain('Secret');
  });

  test('without Embed Links a card arrives as text, and without Attach Files the bot says so', async (t) => {
    const { discord, surface } = await startRig(t);
    const channel = discord.addChannel();
    const card = {
      title: 'Saved',
      fields: [{ name: 'Tags', value: 'a' }],
      buttons: [{ id: 'b', label: 'Edit' }],
    };
    channel.deny('EmbedLinks');
    const id = await surface.post(channel.place, card, 'k');
    t.expect(channel.last()).toMatchObject({ content: '**Saved**\n\n**Tags**\na', buttons: ['Edit'] });
    await surface.edit(channel.place, id, { ...card, body: numbered(300) });
    t.expect(channel.last().files[0].text).toContain(numbered(300));
    channel.deny('AttachFiles');
    await surface.edit(channel.place, id, { ...card, body: numbered(300) });
    t.expect(channel.last()).toMatchObject({
      text: t.expect.stringContaining('Attach Files'),
      buttons: ['Edit'],
    });
  });
});

describe.concurrent('editing and removing', () => {
  test('an edit replaces text, frame, buttons and file', async (t) => {
    const { dm, surface } = await startRig(t);
    const card = { title: 'Card', buttons: [{ id: 'b', label: 'Go' }], file: { name: 'a.md', text: 'A' } };
    const id = await surface.post(dm.place, { body: 'Plain' }, 'k');
    await surface.edit(dm.place, id, card);
    t.expect(dm.last()).toMatchObject({ text: 'Card', buttons: ['Go'], files: [card.file] });
    await surface.edit(dm.place, id, { body: 'Plain' });
    t.expect(dm.last()).toMatchObject({ text: 'Plain', buttons: [], files: [] });
  });

  test.for([500, 'drop-before', 'drop-after'])(
    '%s on the last edit is reported, so it can be repeated',
    async (fault, t) => {
      const { discord, dm, surface } = await startRig(t);
      const id = await surface.post(dm.place, { body: 'Half', preview: true }, 'k');
      const edit = () => surface.edit(dm.place, id, { body: 'Half and whole' });
      discord.fail('edit', fault);
      await t.expect(edit()).rejects.toMatchObject({ code: 'unknown' });
      await edit();
      t.expect(dm.text()).toBe('Half and whole');
    },
  );

  test('a deleted message cannot be edited, and counts as removed', async (t) => {
    const { dm, surface } = await startRig(t);
    const id = await surface.post(dm.place, { body: 'A' }, 'k');
    dm.deleteMessage({ id });
    await t.expect(surface.edit(dm.place, id, { body: 'B' })).rejects.toMatchObject({ code: 'message-gone' });
    await t.expect(surface.remove(dm.place, id)).resolves.toBeUndefined();
  });

  test('an archived thread is reopened to post, edit or remove', async (t) => {
    const rig = await startRig(t);
    const { surface } = rig;
    const { thread } = await startThread(rig);
    thread.archive();
    const id = await surface.post(thread.place, { body: 'A' }, 'k');
    thread.archive();
    await surface.edit(thread.place, id, { body: 'B' });
    t.expect(thread.text()).toBe('B');
    thread.archive();
    await surface.remove(thread.place, id);
    t.expect(thread.botMessages()).toEqual([]);
  });

  test('a locked thread takes neither edits nor posts', async (t) => {
    const rig = await startRig(t);
    const { surface } = rig;
    const { thread } = await startThread(rig);
    const id = await surface.post(thread.place, { body: 'A' }, 'k');
    thread.archive({ locked: true });
    await t.expect(surface.edit(thread.place, id, {})).rejects.toMatchObject({ code: 'message-gone' });
    await t.expect(surface.post(thread.place, {}, 'k2')).rejects.toMatchObject({ code: 'refused' });
  });
});
