import { describe, expect, test } from 'vitest';
import { pause } from '../stand-ins/model.ts';
import { EXPLAINS, QUESTION, TITLE, tutor } from './rig/paper.ts';
import { type Person, textOf } from './rig/person.ts';
import { savingWith } from './rig/saving.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot();

const { having, library, answering } = savingWith(bot);

describe('a concept is saved', () => {
  test.each<[string, (me: Person) => ReturnType<Person['say']>]>([
    ['✅ on the reply', (me) => me.react(me.chat.last())],
    ['✅ on the user’s own message', (me) => me.react(me.chat.messages()[0])],
    ['/save', (me) => me.run('save')],
    ['the Save button', (me) => me.press('Save')],
    ['words', (me) => me.say("OK, let's save this!")],
  ])('by %s', async (_, save) => {
    const [card, check] = await save(await having(EXPLAINS.right));

    expect(card.embeds[0]).toMatchObject({
      title: 'Saved: Eviction in waves',
      description: EXPLAINS.right,
      fields: [{ value: 'systems' }, { value: 'cache, latency' }, { value: TITLE }],
      footer: { text: expect.stringMatching(/^codde-\d{8}-001$/) },
    });
    expect(card.buttons).toEqual(['Edit', 'Undo', 'Another idea', 'Write it up']);
    expect(check.text).toContain('I found nothing in the source that contradicts you.');
    const background = bot.model.requests.slice(1).map(({ model }) => model);
    expect(background).toEqual(['deepseek/deepseek-v4-flash', 'deepseek/deepseek-v4-flash']);
  });

  test('by words in another language, which are no part of the insight', async () => {
    const me = await having(EXPLAINS.right);
    const words = 'Lass uns das bitte speichern';
    bot.model.next({ toolCalls: [{ name: 'request_save' }] }, { json: { wants: 'save', request: words } });
    const [card] = await me.say(words);
    expect(card.embeds[0]).toMatchObject({ title: 'Saved: Eviction in waves', description: EXPLAINS.right });
  });

  test('not by an agent’s own wish, which becomes an offer', async () => {
    const me = await having();
    bot.model.next({ toolCalls: [{ name: 'request_save' }] }, { json: { wants: 'neither', request: '' } });
    expect(textOf(await me.say(EXPLAINS.right))).toContain('Shall I save');
    expect((await library(me)).text).toContain('No concepts yet');
  });

  test('once, however often it is saved', async () => {
    const me = await having(EXPLAINS.right);
    await me.run('save');
    expect(textOf(await me.run('save'))).toContain('Already saved: Eviction in waves');
    await me.say(EXPLAINS.other);
    expect(textOf(await me.run('save'))).toContain(`Updated: Eviction in waves\n${EXPLAINS.other}`);
    expect((await library(me)).buttons).toHaveLength(1);
  });

  test('in the task of the message that got the ✅, after the reply under way', async () => {
    const me = await having();
    const slow = pause();
    bot.model.next({ text: ['Why ', slow, 'waves?'] });
    const mine = await bot.taken(() => me.chat.send(EXPLAINS.right));
    await slow.reached;
    await bot.taken(() => me.chat.command('spark', { url: 'Kalman filters' }));
    await bot.taken(() => me.chat.react(mine));
    slow.release();
    await bot.idle();
    expect(me.chat.text()).toMatch(new RegExp(`Why waves\\?.*Saved: Eviction in waves.*${TITLE}`, 's'));
  });

  test('in the user’s words when the model fails', async () => {
    const me = await having(EXPLAINS.right);
    bot.model.script(() => ({ status: 402 }));
    const [card, check] = await me.run('save');
    expect(card.embeds[0]).toMatchObject({ title: `Saved: ${TITLE}`, description: EXPLAINS.right });
    expect(card.text).toContain('Saved as you wrote it');
    expect(check.text).toMatch(/I could not judge.*Compare for yourself.*\(p\. 1, Abstract\)/s);

    bot.model.script(tutor);
    expect(textOf(await me.press('Check again'))).toContain('✅ Right');
  });

  test('in the user’s words when the model offers its own, or the user copies the bot’s', async () => {
    const me = await having(EXPLAINS.right);
    const told = 'Batching amortises synchronisation across many cache entries.';
    bot.model.next(told);
    await me.press('Tell me');
    await me.say(told);
    answering('concept', { json: { coreInsight: told, title: 'Batching', domain: 'systems', tags: [] } });
    expect((await me.run('save'))[0].embeds[0].description).toBe(EXPLAINS.right);
  });

  test('again without a model, and chatter does not take the insight’s place', async () => {
    const me = await having(EXPLAINS.right);
    bot.model.script(() => ({ status: 402 }));
    await me.run('save');
    const [card] = await me.say('Need to run, lunch meeting. Save this.');
    expect(card.embeds[0].description).toBe(EXPLAINS.right);
    expect(card.text).toContain('Your insight stays as it was');
  });

  test('not before any explanation: the source is kept for later', async () => {
    const me = await having();
    await me.press("I haven't read it yet");
    expect(textOf(await me.react(me.chat.last()))).toContain(`Kept **${TITLE}** for later`);
    expect((await library(me)).text).toContain('No concepts yet');
  });

  test('as text, whatever markup and mentions it holds', async () => {
    const me = await having('Waves evict **all** of <@1> and @everyone via [a](https://example.org) now.');
    const [card] = await me.run('save');
    expect(card.embeds[0].description).toContain('\\*\\*all\\*\\* of \\<@1\\> and @everyone via \\[a\\]');
  });
});

describe('the card', () => {
  test('edits in place, and Undo takes back one step at a time', async () => {
    const me = await having(EXPLAINS.right);
    const [card] = await me.run('save');
    await me.fill('Edit', { title: 'Waves', tags: 'tide, #cache' });
    expect(me.reread(card).text).toMatch(/^Edited: Waves\n.*tide, cache/s);

    await me.press('Undo');
    expect(me.reread(card).text).toMatch(/^Restored: Eviction in waves/);
    await me.press('Undo');
    expect(me.chat.last().text).toMatch(/^Undone: Eviction in waves/);
    expect((await library(me)).text).toContain('No concepts yet');
    expect(textOf(await me.press('Save again'))).toContain('Saved: Eviction in waves');
  });

  test('that is stale undoes nothing', async () => {
    const me = await having(EXPLAINS.right);
    const [first] = await me.run('save');
    await me.say(EXPLAINS.other);
    await me.run('save');
    await me.press('Undo', first);
    expect(me.reread(first).text).toContain('nothing was undone');
    expect((await library(me)).text).toContain(EXPLAINS.other);
  });

  test('“Another idea” leads to a second concept from the same source', async () => {
    const me = await having(EXPLAINS.right);
    await me.run('save');
    expect(textOf(await me.press('Another idea'))).toContain('What else did you take from');
    expect(textOf(await me.say(EXPLAINS.other))).toBe(QUESTION);
    const [second] = await me.run('save');

    expect(second.text).toMatch(new RegExp(`^Saved: .*${TITLE}`, 's'));
    expect(bot.model.requests.findLast(({ schema }) => schema === 'concept').prompt).not.toContain(
      EXPLAINS.right,
    );
    expect((await library(me)).text).toMatch(new RegExp(`${EXPLAINS.other}.*${EXPLAINS.right}`, 's'));
  });

  test('“Write it up” gives 150 to 200 words, and asks again if the model misses that', async () => {
    const me = await having(EXPLAINS.right);
    await me.run('save');
    bot.model.next('Far too short.');
    expect(textOf(await me.press('Write it up'))).toMatch(/^Caches can forget.*\n-# 175 words/);
    expect(bot.model.requests.at(-1).lastUser).toContain('That is 3 words');
  });

  test('“let’s publish this” saves and writes it up', async () => {
    const me = await having();
    const shown = await me.say(`${EXPLAINS.right} Let’s publish this.`);
    expect(textOf(shown)).toMatch(/^Saved: .*Source check: .*175 words/s);
    expect(shown[0].embeds[0].description).toBe(EXPLAINS.right);
  });
});
