import { describe, expect, test } from 'vitest';
import { pause } from '../stand-ins/model.ts';
import { EXPLAINS, PAPER, SAYS, TITLE, tutor } from './rig/paper.ts';
import { textOf } from './rig/person.ts';
import { savingWith } from './rig/saving.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot();

const { having, library, answering } = savingWith(bot);

describe('the check against the source', () => {
  async function contradicted() {
    const me = await having(EXPLAINS.right, EXPLAINS.wrong);
    const [card, check] = await me.run('save');
    return { me, card, check };
  }

  test('shows what was wrong, right and never covered, each with its passage and page', async () => {
    const { me, check } = await contradicted();
    expect(check.embeds[0].fields).toMatchObject([
      { name: expect.stringContaining('otherwise'), value: expect.stringContaining(`${SAYS.result} (p. 2`) },
      { name: expect.stringContaining('Right'), value: expect.stringContaining(`${SAYS.mechanism} (p. 1`) },
      {
        name: expect.stringContaining('Not covered'),
        value: expect.stringContaining(`${SAYS.weakness} (p. 3`),
      },
    ]);
    expect(check.buttons).toEqual(['Fix my insight', 'I stand by it']);
    expect((await library(me)).text).toContain('contradiction not settled');
  });

  test('is settled by fixing the insight', async () => {
    const { me, card, check } = await contradicted();
    await me.fill('Fix my insight', { coreInsight: 'Waves lower the tail latency.' });
    expect(me.reread(card).embeds[0].description).toBe('Waves lower the tail latency.');
    expect(me.reread(check)).toMatchObject({ text: expect.stringContaining('Settled.'), buttons: [] });
    expect((await library(me)).text).not.toContain('not settled');
  });

  test('is not settled by a fix that repeats the mistake', async () => {
    const { me } = await contradicted();
    await me.fill('Fix my insight', { coreInsight: `Well: ${EXPLAINS.wrong}` });
    expect(me.chat.last().buttons).toEqual(['Fix my insight', 'I stand by it']);
    expect((await library(me)).text).toContain('not settled');
  });

  test('is settled for good by standing by it', async () => {
    const { me, check } = await contradicted();
    await me.press('I stand by it');
    expect(me.reread(check).text).toContain('You stand by your view');
    await me.say(EXPLAINS.other);
    expect((await me.run('save')).at(-1).buttons).toEqual([]);
  });

  test('shows no quotation that the source does not have', async () => {
    const me = await having(EXPLAINS.right);
    const invented = { sentence: 1, passage: 99, quote: 'Unicorns disagree.', comment: null };
    answering('source_check', { json: { findings: [{ ...invented, verdict: 'wrong' }] } });
    const [, check] = await me.run('save');
    expect(check.text).not.toContain('Unicorns');
    expect(check.text).toContain('I could not judge');
  });

  test('is not settled by the same words, or by an edit to another sentence', async () => {
    const { me } = await contradicted();
    expect(textOf(await me.fill('Fix my insight', {}))).toContain('Reword them, or stand by them');
    expect((await library(me)).text).toContain('not settled');

    const other = await having(EXPLAINS.wrong, EXPLAINS.right);
    await other.run('save');
    await other.fill('Edit', { coreInsight: 'Entries leave in waves.' });
    expect((await library(other)).text).toContain('not settled');
  });

  test('says so when a fix could not be checked', async () => {
    const { me, check } = await contradicted();
    bot.model.script(() => ({ status: 402 }));
    await me.fill('Fix my insight', { coreInsight: 'Waves lower the tail latency.' });
    expect(me.reread(check).text).toContain('I could not judge your new wording');
    expect(me.reread(check).buttons).toContain('Check again');
  });

  test('is dropped when its save is undone meanwhile', async () => {
    const me = await having(EXPLAINS.right);
    await me.run('save');
    await me.say(EXPLAINS.wrong);
    const slow = pause();
    bot.model.script(async (request) => {
      if (request.schema === 'source_check') await slow.wait();
      return tutor(request);
    });
    await bot.taken(() => me.chat.command('save'));
    await expect.poll(() => me.chat.last().text).toMatch(/^Updated/);
    await slow.reached;
    await bot.taken(() => me.chat.click('Undo'));
    slow.release();
    await bot.idle();
    expect((await library(me)).text).not.toContain('not settled');
  });

  test('follows as soon as a source arrives for what was saved without one', async () => {
    const me = bot.meet();
    await me.say('Tidal caches');
    expect(textOf(await me.say(`${EXPLAINS.wrong} Save it.`))).toContain('Not checked');
    const shown = await me.say('', { files: [{ name: 'paper.pdf', content: PAPER }] });
    expect(shown.at(-1).buttons).toEqual(['Fix my insight', 'I stand by it']);
  });

  test('names the source of each passage where there are several', async () => {
    const me = bot.meet();
    const moss = { name: 'moss.md', content: '# Moss\n\nMoss dries out and wakes with the rain.' };
    await me.say('', { files: [moss, { name: 'paper.pdf', content: PAPER }] });
    const [card, check] = await me.say(`${EXPLAINS.wrong} Save it.`);
    expect(card.embeds[0].fields.at(-1).value).toBe(TITLE);
    expect(check.text).toContain(`${SAYS.result} (${TITLE}, p. 2`);
  });
});
