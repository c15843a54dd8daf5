import { expect, test } from 'vitest';
import { pause } from '../stand-ins/model.ts';
import { EXPLAINS, QUESTION } from './rig/paper.ts';
import { type Person, personIn, textOf } from './rig/person.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot();

/** The promise to users, counted from reconnecting. */
const RECOVERY_MS = 20_000;

async function reader() {
  const me = bot.meet();
  await me.say(bot.paperUrl);
  return me;
}
const afterOpening = (me: Person) => me.chat.botMessages().slice(2);

// One kill catches a different user at each step, since a restart takes seconds.
test('kill -9 at any step, then a restart, ends with one whole answer and no leftover', async () => {
  const [streaming, posting, searching, saving] = [
    await reader(),
    await reader(),
    await reader(),
    await reader(),
  ];
  await saving.say(EXPLAINS.right);

  bot.model.next({ text: ['A long first try. '.repeat(250), pause()] });
  await bot.taken(() => streaming.chat.send(EXPLAINS.right));
  await expect.poll(() => afterOpening(streaming)).toHaveLength(3);

  const afterSearch = pause();
  bot.model.next(
    { toolCalls: [{ name: 'search_source', input: { query: 'quartz' } }] },
    { text: [afterSearch] },
  );
  await bot.taken(() => searching.chat.send(EXPLAINS.other));
  await afterSearch.reached;

  const distilling = pause();
  bot.model.next({ text: [distilling] });
  await bot.taken(() => saving.chat.react(saving.chat.last()));
  await distilling.reached;

  // Discord takes this post, and its answer never arrives.
  const { struck } = bot.discord.fail(
    ({ kind, path }) => kind === 'post' && path.includes(posting.chat.id),
    'hang-after',
  );
  bot.model.next({ text: ['Lost ', pause()] });
  await bot.taken(() => posting.chat.send(EXPLAINS.right));
  await struck;

  await bot.stop('SIGKILL');
  bot.discord.forgetNonces();
  bot.model.requests.length = 0;
  await bot.start();
  await bot.idle(RECOVERY_MS);

  for (const me of [streaming, posting, searching]) {
    expect(afterOpening(me)).toMatchObject([{ text: QUESTION, buttons: ['Hint', 'Tell me', 'Save'] }]);
  }
  const resumed = bot.model.requests.filter(({ prompt }) => prompt.includes(EXPLAINS.other));
  expect(resumed.map(({ messages }) => messages.at(-1).role)).toEqual(['tool']);
  expect(afterOpening(saving).map(({ text }) => text.split(/[:?]/)[0])).toEqual([
    QUESTION.slice(0, -1),
    'Saved',
    'Source check',
  ]);
}, 120_000);

test('what was sent while the bot was down is answered once, and old messages still take ✅ and clicks', async () => {
  const [me, away] = [await reader(), personIn(bot, bot.discord.dm())];
  const [question] = await me.say(EXPLAINS.right);
  expect(await bot.stop()).toMatchObject({ code: 0 });
  away.chat.send('Kalman filters');
  away.chat.send('They blend a prediction with a measurement.');

  await bot.start();
  expect(textOf(await me.react(question))).toContain('Saved: Eviction in waves');
  expect(textOf(await me.press('Hint', question))).toBe(QUESTION);
  for (let times = 0; times < 3; times++) {
    const { resumed } = bot.discord.sessions;
    bot.discord.disconnect();
    await expect.poll(() => bot.discord.sessions.resumed).toBe(resumed + 1);
  }
  await away.run('tasks');
  expect(away.chat.botMessages().map(({ text }) => text.split('\n')[0])).toEqual([
    'Welcome to codde',
    'Kalman filters',
    QUESTION,
    'Your tasks',
  ]);
}, 120_000);
