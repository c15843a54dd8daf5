import { describe, expect, test } from 'vitest';
import { pause } from '../stand-ins/model.ts';
import { RECORDING, WHITEBOARD } from './rig/media.ts';
import { EXPLAINS, QUESTION, TITLE } from './rig/paper.ts';
import { personIn, textOf } from './rig/person.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot({ slack: {}, model: { sees: false } });

async function withATask() {
  const user = bot.regular('slack');
  const dm = personIn(bot, bot.slack.dm(user));
  const beside = await dm.say(bot.paperUrl);
  return { user, dm, beside, me: personIn(bot, dm.chat.threads()[0]) };
}

describe('the top level of a DM', () => {
  test('makes a thread of a link, and ✅ on that link saves', async () => {
    const { dm, me, beside } = await withATask();
    expect(beside).toEqual([]);
    await me.say(EXPLAINS.right);
    await dm.react(me.chat.root());
    expect(me.chat.text()).toContain('Saved: Eviction in waves');
  });

  test('offers to continue or start anew', async () => {
    const { dm, me } = await withATask();
    const [offer] = await dm.say(EXPLAINS.right);
    expect(offer).toMatchObject({
      text: expect.stringContaining(TITLE),
      buttons: ['Continue', 'Start anew'],
    });
    await dm.press('Continue');
    expect(textOf(me.chat.botMessages().slice(-2))).toMatch(
      new RegExp(`${EXPLAINS.right}.*${QUESTION}`, 's'),
    );
    expect(dm.reread(offer).buttons).toEqual([]);

    await dm.say('Kalman filters');
    await dm.press('Start anew');
    expect(dm.chat.threads().map((thread) => thread.name())).toEqual([
      bot.paperUrl,
      expect.stringContaining('Kalman'),
    ]);
  });

  test('follows an edit of what it offered to continue with, before the click and after', async () => {
    const { dm } = await withATask();
    await dm.say('Waves are rare.');
    const mine = dm.chat.messages().findLast(({ fromBot }) => !fromBot);
    dm.chat.edit(mine, 'Waves are regular.');
    await dm.run('help');
    await dm.press('Continue');
    expect(bot.model.requests[0].lastUser).toContain('Waves are regular.');

    dm.chat.deleteMessage(mine);
    await dm.run('save');
    expect(dm.chat.threads()[0].last().text).toContain('for later');
  });

  test('follows an edit of a topic, and of a caption without losing what was spoken', async () => {
    const dm = personIn(bot, bot.slack.dm(bot.regular('slack')));
    await dm.say('Kalmn filtres');
    const me = personIn(bot, dm.chat.threads()[0]);
    bot.model.hear('They blend two guesses.');
    await me.say('my answr', { voice: RECORDING });
    dm.chat.edit(me.chat.root(), 'Kalman filters');
    await dm.run('help');
    me.chat.edit(
      me.chat.messages().findLast(({ fromBot }) => !fromBot),
      'my answer',
    );
    await me.say('What now?');
    expect(bot.model.requests[1].prompt).toMatch(/Topic: Kalman filters.*my answer\nThey blend two guesses/s);
  });

  test('takes /codde commands for the latest thread, and names commands as they work here', async () => {
    const { dm, me } = await withATask();
    await me.say(EXPLAINS.right);
    expect(textOf(await dm.run('save'))).toContain('Let’s go on in');
    expect(me.chat.text()).toContain('Saved: Eviction in waves');

    await dm.run('tasks');
    await dm.press(/Tidal/);
    expect(me.chat.last().text).toContain('Switched to');
    expect(dm.chat.threads()).toHaveLength(1);

    const [help] = await dm.run('help');
    expect(help.text).toMatch(/!spark \[url\].*!settings/s);
    expect(help.text.length).toBeLessThan(450);
    expect(textOf(await dm.press('All commands'))).toContain('!link [code]');
  });
});

test('a mention in a channel is one turn, in a thread that shows nothing saved elsewhere', async () => {
  const { user, me: inPrivate } = await withATask();
  await inPrivate.say(`${EXPLAINS.right} Save it.`);
  bot.model.requests.length = 0;
  const channel = bot.slack.addChannel().as(user);
  await personIn(bot, channel).say(`${bot.paperUrl} ${EXPLAINS.right}`, { mention: true });
  const me = personIn(bot, channel.threads()[0]);
  await me.say(EXPLAINS.other, { mention: true });
  expect(me.chat.text()).not.toContain('Eviction in waves');
  await me.say('!tasks');
  expect(bot.model.requests).toHaveLength(2);
  expect(me.chat.last()).toMatchObject({ ephemeral: true, text: expect.stringContaining('Your tasks') });
});

test('when Slack closes the stream during a pause, the rest arrives by editing', async () => {
  const { me } = await withATask();
  const rest = pause();
  bot.model.next({ text: ['The first half, ', rest, 'and the second.'] });
  await bot.taken(() => me.chat.send(EXPLAINS.right));
  await expect.poll(() => me.chat.last().streaming).toBe(true);
  bot.slack.expireStreams();
  rest.release();
  await bot.idle();
  expect(me.chat.botMessages().slice(2)).toMatchObject([{ text: 'The first half, and the second.' }]);
});

test('a model that cannot see says so, and the words are answered', async () => {
  const { me } = await withATask();
  expect(textOf(await me.say(EXPLAINS.right, { files: [WHITEBOARD] }))).toMatch(
    /during a wave.*cannot see images/s,
  );
  expect(bot.model.requests).toMatchObject([
    { pictures: 0, lastUser: expect.stringContaining('cannot see') },
  ]);
});

test('App Home shows open tasks, recent concepts and figures, and its buttons work', async () => {
  const { user, dm, me } = await withATask();
  await me.say(`${EXPLAINS.right} Save it.`);
  await dm.run('spark', 'Kalman filters');
  const home = await bot.slack.openHome(user);
  expect(home.text).toMatch(
    /Open tasks.*Kalman.*Recent concepts.*Eviction in waves.*1 concept · 1 source · 2 tasks/s,
  );

  await bot.taken(() => home.click(/Eviction/));
  await bot.idle();
  expect(dm.chat.last().buttons).toContain('Edit');
  expect((await bot.slack.openHome(bot.slack.addUser('other'))).text).not.toMatch(/Kalman|Eviction/);
});

test('kill -9 in a stream ends with one whole reply, and what came meanwhile is answered', async () => {
  const [{ me }, away] = [await withATask(), bot.slack.dm(bot.regular('slack'))];
  await personIn(bot, away).run('spark', 'Kalman filters');
  bot.model.next({ text: ['A first try ', pause()] });
  await bot.taken(() => me.chat.send(EXPLAINS.right));
  await expect.poll(() => me.chat.last().streaming).toBe(true);

  await bot.stop('SIGKILL');
  const [thread] = away.threads();
  thread.send('They blend a prediction with a measurement.');
  // The other platform's bad token is no concern of this one.
  await bot.start({ DISCORD_TOKEN: 'a.wrong.token' });
  await expect.poll(() => thread.last().buttons).toContain('Hint');
  await bot.idle();
  expect(bot.log()).toMatch(/Discord is off: .*DISCORD_TOKEN/);
  expect(me.chat.botMessages().slice(2)).toMatchObject([{ text: QUESTION, streaming: false }]);
}, 120_000);
