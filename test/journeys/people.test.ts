import { eq } from 'drizzle-orm';
import { describe, expect, test } from 'vitest';
import { linkRequests } from '../../src/db/schema/linking.ts';
import { sources } from '../../src/db/schema/sources.ts';
import { accounts } from '../../src/db/schema/users.ts';
import { pause } from '../stand-ins/model.ts';
import { EXPLAINS, QUESTION } from './rig/paper.ts';
import { type Person, personIn, textOf } from './rig/person.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot({ slack: {}, env: { CODDE_ALLOWED_USERS: 'discord:*' } });

const CODE = /\b[A-Z\d]{4}-[A-Z\d]{4}\b/;
const codeFor = async (me: Person) => CODE.exec(textOf(await me.run('link')))[0];

describe('on Slack', () => {
  test('a stranger gets one polite refusal, and costs no model call', async () => {
    const dm = bot.slack.dm(bot.slack.addUser('stranger'));
    for (const text of ['Kalman filters', EXPLAINS.right]) dm.send(text);
    await dm.command('tasks');
    await expect.poll(() => dm.botMessages().length).toBe(2);
    expect(dm.text()).toMatch(/^(Sorry, this codde is private[^\n]*\n?){2}$/);
    expect(bot.model.requests).toEqual([]);
  });

  test('the pairing code makes its sender the owner, once and for good', async () => {
    await personIn(bot, bot.discord.dm()).say('Kalman filters');
    const [code] = CODE.exec(bot.log());
    const owner = personIn(bot, bot.slack.dm());
    for (const text of ['Hi', 'AAAA-AAAA']) owner.chat.send(text);
    await expect.poll(owner.chat.text).toMatch(/send me the pairing code.*not the pairing code/s);
    expect(textOf(await owner.say(`code: ${code.toLowerCase()}`))).toContain('You are the owner');
    const late = bot.slack.dm(bot.slack.addUser('late'));
    late.send(code);
    await expect.poll(late.text).toContain('this codde is private');

    await bot.stop();
    await bot.start({ CODDE_ALLOWED_USERS: 'discord:*,slack:*' });
    expect(bot.log()).not.toMatch(CODE);
    await owner.run('resume', 'kalman');
    expect(textOf(await personIn(bot, owner.chat.threads()[0]).say('They blend two guesses.'))).toBe(
      QUESTION,
    );
  });
});

describe('/link', () => {
  async function twoAccounts() {
    const slackUser = bot.regular('slack');
    return { slackUser, here: bot.meet(), there: personIn(bot, bot.slack.dm(slackUser)) };
  }

  test('previews, waits for both sides, and keeps both histories', async () => {
    const { here, there, slackUser } = await twoAccounts();
    await here.say(`${bot.paperUrl} ${EXPLAINS.right}`);
    await here.run('save');
    await there.say(bot.paperUrl);
    const thread = personIn(bot, there.chat.threads()[0]);
    await thread.say(`${EXPLAINS.other} Save it.`);

    const [preview] = await there.say(`\`!link ${await codeFor(here)}\``);
    for (const { text } of [preview, here.chat.last()]) {
      expect(text).toMatch(/Join these into one.*1 task, 1 concept.*1 task, 1 concept/s);
      expect(text).toContain(`slack:${slackUser.id}`);
    }
    await there.press('Confirm');
    expect((await there.run('concepts'))[0].buttons).toHaveLength(1);

    // A reply that is being written for the user who is about to be absorbed.
    const slow = pause();
    bot.model.next({ text: ['Why ', slow, 'bursts?'] });
    await bot.taken(() => thread.chat.send('Bursts are short.'));
    await slow.reached;
    await bot.taken(() => here.chat.click('Confirm'));
    slow.release();
    await bot.idle();

    expect(there.reread(preview).text).toMatch(/Your accounts are one.*2 tasks, 2 concepts/s);
    expect(thread.chat.last().buttons).toContain('Hint');
    for (const me of [here, there]) {
      expect(textOf(await me.run('concepts'))).toMatch(
        new RegExp(`${EXPLAINS.other}.*${EXPLAINS.right}`, 's'),
      );
      expect(
        textOf(await me.run('tasks'))
          .match(/-00\d/g)
          .sort(),
      ).toEqual(['-001', '-002']);
    }
    const [{ userId }] = await bot.db().select().from(accounts).where(eq(accounts.accountId, slackUser.id));
    expect(await bot.db().$count(sources, eq(sources.userId, userId))).toBe(1);
    expect(textOf(await thread.press('Write it up'))).toContain('175 words');
    await thread.say('They calibrated it with a pendulum.');
    expect(bot.model.requests.at(-1).lastUser).toContain('quartz cluster');
  });

  test('a code works once, not for its own user, and not when it is old', async () => {
    const { here, there } = await twoAccounts();
    const code = await codeFor(here);
    expect(textOf(await here.run('link', { code }))).toContain('your own');
    await there.run('link', code);
    expect(textOf(await bot.meet().run('link', { code }))).toContain('wrong, used or too old');

    const old = await codeFor(here);
    await bot
      .db()
      .update(linkRequests)
      .set({ expiresAt: new Date(0) })
      .where(eq(linkRequests.code, old));
    expect(textOf(await there.run('link', old))).toContain('wrong, used or too old');
  });

  test('either side can call it off', async () => {
    const { here, there } = await twoAccounts();
    await here.say('Kalman filters');
    const [preview] = await there.say(await codeFor(here));
    await there.press('Confirm');
    await here.press('Cancel');
    expect(there.reread(preview)).toMatchObject({
      text: expect.stringContaining('nothing was joined'),
      buttons: [],
    });
    expect(textOf(await there.run('tasks'))).toContain('No tasks yet');
  });
});
