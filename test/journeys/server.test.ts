import { describe, expect, test } from 'vitest';
import { pause } from '../stand-ins/model.ts';
import { makePdf } from '../stand-ins/pdf.ts';
import { EXPLAINS, QUESTION, SAYS, TITLE } from './rig/paper.ts';
import { personIn, textOf } from './rig/person.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot({ env: { CODDE_ALLOWED_USERS: 'discord:role:77' } });

const member = () => bot.regular('discord', { roles: ['77'] });

async function inAThread(url = bot.paperUrl) {
  const user = member();
  const channel = bot.discord.addChannel().as(user);
  const [pointer] = await personIn(bot, channel).run('spark', { url });
  return { user, channel, pointer, me: personIn(bot, channel.threads()[0]) };
}

describe('in a server', () => {
  test('/spark opens a private thread, which takes the source’s title', async () => {
    const { me, pointer } = await inAThread();
    expect(pointer).toMatchObject({ ephemeral: true, text: `Let’s go on in <#${me.chat.id}>.` });
    expect(me.chat.isPrivate).toBe(true);
    await expect.poll(me.chat.name).toBe(TITLE);

    expect(textOf(await me.say(EXPLAINS.right))).toBe(QUESTION);
    expect(textOf(await me.react(me.chat.last()))).toContain('Saved: Eviction in waves');
  });

  test('a title of 130 characters is shortened for the thread', async () => {
    const title = 'Waves and Tides '.repeat(9).slice(0, 130);
    const { me } = await inAThread(
      bot.web.route('/long.pdf', makePdf({ title, pages: [SAYS.result.repeat(9)] })),
    );
    await expect.poll(me.chat.name).toMatch(/^Waves and Tides .{70,83}…$/);
    expect(me.chat.last().embeds[0].title).toBe(title);
  });

  test('each task has a thread of its own', async () => {
    const { me, channel } = await inAThread();
    await me.run('spark', { url: 'Kalman filters' });
    expect(
      channel.threads().map((thread) => thread.messages().flatMap(({ embeds }) => embeds)[0].title),
    ).toEqual([TITLE, 'Kalman filters']);
    await me.say(EXPLAINS.right);
    expect(bot.model.requests[0].prompt).toContain(TITLE);
  });

  test('✅ on the message that the thread grew from saves', async () => {
    const channel = personIn(bot, bot.discord.addChannel().as(member()));
    await channel.say(bot.paperUrl, { mention: true });
    const me = personIn(bot, channel.chat.threads()[0]);
    await me.say(EXPLAINS.right);
    await channel.react(channel.chat.messages()[0]);
    expect(me.chat.text()).toContain('Saved: Eviction in waves');
  });

  test('talk that is not for the bot is left alone', async () => {
    const channel = personIn(bot, bot.discord.addChannel().as(member()));
    channel.chat.send(bot.paperUrl);
    channel.chat.react(channel.chat.send('Lunch, anyone?'));
    expect(await channel.run('tasks')).toMatchObject([
      { ephemeral: true, text: expect.stringContaining('No tasks') },
    ]);
  });

  test('a reply still arrives when the thread is archived meanwhile', async () => {
    const { me } = await inAThread();
    const rest = pause();
    bot.model.next({ text: ['Why ', rest, 'waves?'] });
    await bot.taken(() => me.chat.send(EXPLAINS.right));
    await expect.poll(() => me.chat.last().text).toContain('Why');
    me.chat.archive();
    rest.release();
    await bot.idle();
    expect(me.chat.last().text).toBe('Why waves?');
  });

  test('a reply that a locked thread refuses goes to the DM', async () => {
    const owner = personIn(bot, bot.discord.dm());
    await owner.run('help');
    const channel = personIn(bot, bot.discord.addChannel());
    await channel.run('spark', { url: 'Kalman filters' });
    const [thread] = channel.chat.threads();
    const silence = pause();
    bot.model.next({ text: [silence, 'Why blend?'] });
    await bot.taken(() => thread.send('They blend things.'));
    thread.archive({ locked: true });
    silence.release();
    await bot.idle();
    expect(owner.chat.last().text).toMatch(/^Why blend\?\n.*Sent here/);
  });

  test('a missing permission is named', async () => {
    const channel = personIn(bot, bot.discord.addChannel());
    channel.chat.deny('CreatePrivateThreads', 'CreatePublicThreads');
    expect(textOf(await channel.run('spark', { url: 'Kalman filters' }))).toMatch(/Create P\w+ Threads/);
  });
});

describe('access', () => {
  test('what is personal and typed in a channel is answered in a DM', async () => {
    const { user, channel } = await inAThread();
    const shown = textOf(await personIn(bot, channel).say('!tasks'));
    expect(shown).toBe('-# That is personal, so I sent it to you in a DM.');
    expect(bot.discord.dm(user).text()).toContain(TITLE);
  });

  test('a stranger is told once, and nothing of theirs is read or stored', async () => {
    const user = bot.discord.addUser('stranger');
    const dm = bot.discord.dm(user);
    const url = bot.web.route('/strangers-page', 'Hello');
    dm.send(url);
    dm.send('Hello?');
    await dm.command('spark', { url });
    await expect.poll(() => dm.botMessages().filter(({ thinking }) => !thinking).length).toBe(2);

    for (const { text } of dm.botMessages()) expect(text).toContain(`discord:${user.id}`);
    expect(bot.web.requests.map(({ path }) => path)).not.toContain('/strangers-page');
  });

  test('another user’s words, ✅ and clicks do nothing to a task, and their library is their own', async () => {
    const [dee, eve] = [member(), member()];
    const channel = bot.discord.addChannel().as(dee);
    channel.deny('CreatePrivateThreads');
    await personIn(bot, channel).run('spark', { url: bot.paperUrl });
    const [thread] = channel.threads();
    const [me, other] = [personIn(bot, thread), personIn(bot, thread.as(eve))];
    const [question] = await me.say(EXPLAINS.right);

    other.chat.send(EXPLAINS.wrong);
    other.chat.react(question);
    expect(await other.press('Save')).toMatchObject([
      { ephemeral: true, text: expect.stringContaining('someone else') },
    ]);
    expect(bot.model.requests).toHaveLength(1);

    await me.press('Save');
    expect(bot.model.requests.map(({ prompt }) => prompt).join()).not.toContain(EXPLAINS.wrong);
    expect((await other.chat.click('Edit')).form).toBeUndefined();
    expect(textOf(await other.run('concepts'))).toContain('No concepts yet');
    expect(await me.run('concepts')).toMatchObject([
      { ephemeral: true, text: expect.stringContaining('Eviction') },
    ]);
  });
});
