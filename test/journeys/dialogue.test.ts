import { describe, expect, test } from 'vitest';
import { pause } from '../stand-ins/model.ts';
import { EXPLAINS, QUESTION, SAYS } from './rig/paper.ts';
import { textOf } from './rig/person.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot();

async function reader() {
  const me = bot.meet();
  await me.say(bot.paperUrl);
  return me;
}

describe('a turn', () => {
  test('is one call to tier 3, under short instructions that stay the same', async () => {
    const me = await reader();
    const [reply] = await me.say(EXPLAINS.right);
    await me.say(EXPLAINS.other);

    expect(reply).toMatchObject({ text: QUESTION, buttons: ['Hint', 'Tell me', 'Save'] });
    const [first, second, ...more] = bot.model.requests;
    expect(more).toEqual([]);
    expect(first.model).toBe('google/gemini-3.1-pro-preview');
    expect(first.system.length + JSON.stringify(first.body.tools).length).toBeLessThan(4000);
    expect(second.messages.slice(0, 2)).toEqual(first.messages.slice(0, 2));
    expect(second.messages.slice(3, 5).map(({ text }) => text)).toEqual([EXPLAINS.right, QUESTION]);
  });

  test('recalls what matters from anywhere in the paper, and not all of it', async () => {
    const me = await reader();
    await me.say('I think they calibrated the period with some pendulum.');
    const [{ lastUser, prompt }] = bot.model.requests;
    expect(lastUser).toContain(`[p. 16, Appendix A Calibration] ${SAYS.appendix}`);
    expect(prompt.match(/recorded the \w+ counters/g)?.length ?? 0).toBeLessThan(24);
  });

  test.each([
    ['Hint', 'without giving the answer'],
    ['Tell me', 'wants the answer'],
  ])('“%s” directs the model', async (button, direction) => {
    const me = await reader();
    await me.say(EXPLAINS.right);
    expect(await me.press(button)).toHaveLength(1);
    expect(bot.model.requests[1].lastUser).toContain(direction);
  });

  test('a button under an older question is about that question', async () => {
    const me = await reader();
    bot.model.next('How was the period calibrated?');
    const [older] = await me.say(EXPLAINS.right);
    await me.say(EXPLAINS.other);
    await me.press('Tell me', older);
    expect(bot.model.requests[2].lastUser).toMatch(/pendulum.*Tell me\n> How was the period calibrated\?/s);
  });

  test('gives a primer to someone who has not read it', async () => {
    await (await reader()).press("I haven't read it yet");
    await (await reader()).say('I haven’t read it yet.');
    const primer = expect.stringContaining('three things to look for');
    expect(bot.model.requests.map(({ lastUser }) => lastUser)).toEqual([primer, primer]);
  });

  test('streams into one message, after a status while the model reasons', async () => {
    const me = await reader();
    const [thinking, writing] = [pause(), pause()];
    bot.model.next({ reasoning: 'They skip the lock.', text: [thinking, 'Who ', writing, 'waits?'] });
    await bot.taken(() => me.chat.send(EXPLAINS.right));

    await expect.poll(() => me.chat.last().text).toBe('-# Thinking…');
    const { id } = me.chat.last();
    thinking.release();
    await expect.poll(() => me.chat.last().text).toBe('Who ▌');
    writing.release();
    await bot.idle();

    expect(me.chat.last()).toMatchObject({ id, text: 'Who waits?' });
    expect(me.chat.text()).not.toContain('They skip the lock.');
    expect(textOf(await me.press('Reasoning'))).toContain('They skip the lock.');
  });

  test('can search the source, with a status meanwhile, and sends its reasoning back', async () => {
    const me = await reader();
    const answering = pause();
    bot.model.next(
      { reasoning: 'I need the set-up.', toolCalls: [{ name: 'search_source', input: { query: 'quartz' } }] },
      { text: [answering, 'Why a pendulum?'] },
    );
    await bot.taken(() => me.chat.send(EXPLAINS.right));
    await expect.poll(() => me.chat.last().text).toBe('-# Looking in the source…');
    answering.release();
    await bot.idle();

    expect(me.chat.last().text).toBe('Why a pendulum?');
    const { messages, body } = bot.model.requests[1];
    expect(messages.at(-1)).toMatchObject({ role: 'tool', text: expect.stringContaining(SAYS.appendix) });
    expect(body.messages.at(-2).reasoning_details).toMatchObject([{ text: 'I need the set-up.' }]);
  });

  test('makes a model that only calls tools answer in words', async () => {
    const me = await reader();
    bot.model.script(({ toolsForbidden }) =>
      toolsForbidden ? QUESTION : { toolCalls: [{ name: 'no_such_tool', input: '{broken' }] },
    );
    expect(textOf(await me.say(EXPLAINS.right))).toBe(QUESTION);
    expect(bot.model.requests).toHaveLength(4);
  });

  test('/stop ends the reply and keeps what was written', async () => {
    const me = await reader();
    bot.model.next({ text: ['Suppose that ', pause(), 'never sent'] });
    await bot.taken(() => me.chat.send(EXPLAINS.right));
    await expect.poll(() => me.chat.last().text).toContain('Suppose that');
    await me.run('stop');

    expect(me.chat.last().text).toBe('Suppose that\n-# Stopped.');
    await expect.poll(() => bot.model.requests[0].abandoned).toBe(true);
    expect(textOf(await me.say(EXPLAINS.other))).toBe(QUESTION);
  });
});

describe('messages that overlap', () => {
  test('one that comes before any text restarts the turn', async () => {
    const me = await reader();
    const silence = pause();
    bot.model.next({ text: [silence, 'never sent'] });
    await bot.taken(() => me.chat.send(EXPLAINS.right));
    await silence.reached;

    expect(textOf(await me.say(EXPLAINS.other))).toBe(QUESTION);
    expect(bot.model.requests[1].lastUser).toContain(`${EXPLAINS.right}\n\n${EXPLAINS.other}`);
  });

  test('later ones are answered together by the next turn, while other tasks go on', async () => {
    const [me, other] = [await reader(), await reader()];
    const slow = pause();
    bot.model.next({ text: ['First ', slow, 'answer.'] });
    await bot.taken(() => me.chat.send(EXPLAINS.right));
    await expect.poll(() => me.chat.last().text).toContain('First');
    await bot.taken(() => me.chat.send(EXPLAINS.wrong));
    await bot.taken(() => me.chat.send(EXPLAINS.other));
    other.chat.send('Waves are periodic.');
    await expect.poll(() => other.chat.last().buttons).toContain('Hint');
    expect(bot.model.requests).toHaveLength(2);
    slow.release();
    await bot.idle();

    expect(textOf(me.chat.botMessages().slice(-2))).toBe(`First answer.\n${QUESTION}`);
    const { messages, lastUser } = bot.model.requests[2];
    expect(messages.at(-2).text).toBe('First answer.');
    expect(lastUser).toContain(`${EXPLAINS.wrong}\n\n${EXPLAINS.other}`);
  });

  test('an event that is delivered twice makes one turn', async () => {
    const me = await reader();
    bot.discord.deliverNextTwice();
    await me.say(EXPLAINS.right);
    await me.say(EXPLAINS.other);
    expect(bot.model.requests.map(({ prompt }) => prompt.split(EXPLAINS.right).length - 1)).toEqual([1, 1]);
  });
});

describe('what a model writes', () => {
  test('never shows thoughts, tool markup or directives, and neither does the transcript', async () => {
    const me = await reader();
    const text =
      '<think>Secret.</think>[TITLE: Mine now]Why waves?[ADVANCE_STAGE]<tool_call>{"x":1}</tool_call>';
    bot.model.next({ text, chunkSize: 3, paceMs: 2 });
    const [reply] = await me.say(EXPLAINS.right);
    await me.say(EXPLAINS.other);

    expect(reply.text).toBe('Why waves?');
    expect(textOf(reply.history)).not.toMatch(/Secret|[<[]/);
    expect(bot.model.requests[1].messages[4].text).toBe('Why waves?');
    expect(textOf(await me.run('tasks'))).toMatch(/Tidal Caches.*feynman/s);
  });

  test.each(['Great, I have saved that!', 'Done! I added it to your notes.'])(
    'saves nothing by “%s”',
    async (claim) => {
      const me = await reader();
      bot.model.next(claim);
      expect(textOf(await me.say(EXPLAINS.right))).toContain('Nothing was saved by this reply.');
      expect(textOf(await me.run('concepts'))).toContain('No concepts yet');
    },
  );

  test('keeps a quotation only if the source has it, and with its true page', async () => {
    const me = await reader();
    bot.model.next(
      `It says "${SAYS.weakness}" (p. 9) and "waves make every cache twice as large" (p. 1). Why?`,
    );
    const [{ text }] = await me.say(EXPLAINS.right);
    expect(text).toContain(`"${SAYS.weakness}" (p. 3) and waves make every cache twice as large. Why?`);
    expect(text).toContain('not in the source');
  });

  test.each(['cut', 'drop', 'error'] as const)(
    'is asked for again if the stream fails (%s)',
    async (fail) => {
      const me = await reader();
      bot.model.next({ text: 'Half a thou', fail });
      expect(textOf(await me.say(EXPLAINS.right))).toBe(QUESTION);
    },
  );

  test('gives way to the rules when the provider refuses, and says why', async () => {
    const me = await reader();
    bot.model.next({ status: 402, error: 'Insufficient credits' });
    const [{ text }] = await me.say(EXPLAINS.right);
    expect(text).toContain('You have not touched on this yet');
    expect(text).toMatch(/By simple rules, since .*credit/);
  });

  test('is stored without U+0000, like what the user writes', async () => {
    const me = await reader();
    bot.model.next('Why\0 waves?');
    expect(textOf(await me.say('Waves\0 evict entries.'))).toBe('Why waves?');
    expect(bot.model.requests[0].lastUser).toContain('Waves evict entries.');
  });
});
