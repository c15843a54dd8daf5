import { describe, expect, test } from 'vitest';
import { makePdf } from '../stand-ins/pdf.ts';
import { articlePage } from '../stand-ins/web.ts';
import { EXPLAINS, PAPER, QUESTION, TITLE } from './rig/paper.ts';
import { textOf } from './rig/person.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot();

const ABOUT_MOSS =
  'Moss dries out completely and wakes within minutes of rain, because sugars turn its cells to glass and hold every membrane in place. ';
const article = (title: string) => articlePage({ title, paragraphs: Array(6).fill(ABOUT_MOSS.repeat(2)) });

describe('a Spark starts', () => {
  test('from /spark, with the source’s title and how much was read, and calls no model', async () => {
    const me = bot.meet();
    const opening = (await me.run('spark', { url: bot.paperUrl })).at(-1);

    expect(opening.embeds[0]).toMatchObject({ title: TITLE, url: bot.paperUrl });
    expect(opening.text).toContain('I read the full text (16 pages).');
    expect(opening.text).toContain('Explain it as you understand it');
    expect(opening.buttons).toEqual(["I haven't read it yet"]);
    expect(textOf(await me.run('tasks'))).toMatch(
      new RegExp(`${TITLE}.*spark · feynman · codde-\\d{8}-001`, 's'),
    );
    expect(bot.model.requests).toEqual([]);
  });

  test.each([
    ['a bare link', () => bot.web.route('/moss', article('How moss survives'))],
    ['a typed command', () => `!spark <${bot.web.route('/moss', article('How moss survives'))}>`],
    ['an arXiv id', () => 'arXiv:2401.00001'],
    ['a DOI', () => '10.1000/moss'],
  ])('from %s', async (_, text) => {
    const pdf = makePdf({ title: 'How moss survives', pages: [ABOUT_MOSS.repeat(8)] });
    bot.web.addArxivPaper('2401.00001', { title: 'How moss survives', abstract: ABOUT_MOSS, pdf });
    bot.web.redirect('/doi/10.1000/moss', bot.web.route('/moss.pdf', pdf));

    const opening = (await bot.meet().say(text())).at(-1);
    expect(opening.text).toMatch(/^How moss survives\nI read the full text/);
  });

  test.each([
    ['paper.pdf', PAPER, TITLE],
    ['notes.md', `# How moss survives\n\n${ABOUT_MOSS}`, 'How moss survives'],
    ['moss.txt', ABOUT_MOSS.repeat(3), 'moss'],
  ])('from the attached file %s', async (name, content, title) => {
    const [, opening] = await bot.meet().say('', { files: [{ name, content }] });
    expect(opening.embeds[0].title).toContain(title);
    expect(opening.text).toContain('I read the full text');
  });

  test('from a link with an explanation beside it, which is answered', async () => {
    const shown = await bot.meet().say(`${bot.paperUrl} It evicts its entries in waves.`);
    expect(shown.at(-1).text).toBe(QUESTION);
    expect(bot.model.requests[0].lastUser).toContain('\nIt evicts its entries in waves.');
  });

  test('from a topic, and says that it has read nothing', async () => {
    const me = bot.meet();
    expect(textOf(await me.say('Kalman filters'))).toMatch(/^Kalman filters\nThere is no source/);
    await me.say('They blend a prediction with a measurement.');
    expect(bot.model.requests[0].prompt).toContain('Topic: Kalman filters');
  });

  test('not from a greeting or an empty /spark', async () => {
    const me = bot.meet();
    expect(textOf(await me.say('Hello there!'))).toContain('/spark [url]');
    expect(textOf(await me.run('spark'))).toContain('Give `/spark` a link');
    expect(textOf(await me.run('tasks'))).toContain('No tasks yet');
  });
});

describe('a source that was not read in full', () => {
  test('says that only the abstract was read', async () => {
    bot.web.addArxivPaper('2401.00002', { title: 'Glassy cells', abstract: ABOUT_MOSS });
    const me = bot.meet();
    expect(textOf(await me.say('2401.00002'))).toMatch(
      /Glassy cells\nI read the abstract only.*Upload it here/,
    );
    await me.say('Sugar protects the membranes.');
    expect(bot.model.requests[0].prompt).toContain('only its abstract could be read');
  });

  test('says why, and takes the upload that it invited', async () => {
    const me = bot.meet();
    const url = bot.web.route('/locked', { status: 403, body: 'Forbidden' });
    expect(textOf(await me.say(url))).toMatch(/I could not read it: .+ Upload it here/);

    const opening = (await me.say('', { files: [{ name: 'download.pdf', content: PAPER }] })).at(-1);
    expect(opening.embeds[0]).toMatchObject({ title: TITLE, url });
    expect((await me.run('tasks'))[0].buttons).toEqual([expect.stringContaining('1. Tidal Caches')]);
  });

  test('is replaced by an upload only if that is the paper', async () => {
    bot.web.addArxivPaper('2401.00003', { title: TITLE, abstract: 'Caches can forget in waves.' });
    const me = bot.meet();
    await me.say('2401.00003');
    const other = await me.say('', { files: [{ name: 'moss.md', content: `# Moss\n\n${ABOUT_MOSS}` }] });
    expect(other.at(-1).text).toMatch(/^\*\*Moss\*\*\nI read the full text/);

    await me.say('', { files: [{ name: 'download.pdf', content: PAPER }] });
    expect(textOf(await me.press('Use it here'))).toContain(`**${TITLE}**\nI read the full text (16 pages)`);
  });

  test('can be read again', async () => {
    const me = bot.meet();
    await me.say(bot.web.route('/late', { status: 404 }));
    bot.web.route('/late', article('Late news'));
    expect(textOf(await me.press('Try reading again'))).toMatch(/^Late news\nI read the full text/);
  });

  test('is refused quickly when the file is too large', async () => {
    const reply = await bot.meet().say('', { files: [{ name: 'huge.pdf', content: 'x', size: 200e6 }] });
    expect(textOf(reply)).toMatch(/huge\.pdf.*64 MB/);
  });
});

describe('a DM holds many tasks', () => {
  async function withTwoTasks() {
    const me = bot.meet();
    await me.say(bot.paperUrl);
    const [question] = await me.say(EXPLAINS.right);
    await me.run('spark', { url: 'Kalman filters' });
    return { me, question };
  }
  const lastPrompt = () => bot.model.requests.at(-1).prompt;

  test('a plain message goes to the current one', async () => {
    const { me } = await withTwoTasks();
    await me.say('They blend a prediction with a measurement.');
    expect(lastPrompt()).toContain('Topic: Kalman filters');
    expect(lastPrompt()).not.toContain(EXPLAINS.right);
  });

  test('a reply picks its message’s task, and the switch is announced', async () => {
    const { me, question } = await withTwoTasks();
    const answers = await me.say(EXPLAINS.other, { replyTo: question });
    expect(answers.map(({ text }) => text)).toEqual([`↪ Switched to **${TITLE}**.`, QUESTION]);
    expect(lastPrompt()).toContain(EXPLAINS.right);
  });

  test('so does a button', async () => {
    const { me, question } = await withTwoTasks();
    expect(textOf(await me.press('Hint', question))).toContain(`Switched to **${TITLE}**`);
    expect(lastPrompt()).toContain(EXPLAINS.right);
  });

  test('/resume and the buttons of /tasks switch', async () => {
    const { me } = await withTwoTasks();
    expect(textOf(await me.run('resume', { task: 'tidal' }))).toMatch(
      /Switched to \*\*Tidal.*during a wave/s,
    );
    await me.run('tasks');
    expect(textOf(await me.press(/Kalman/))).toContain('Switched to **Kalman filters**');
    expect(textOf(await me.run('resume', { task: 'no such thing' }))).toContain('No task matches');
  });

  test.each([
    ['Use it here', 1],
    ['New Spark', 2],
  ])('a link in the middle asks, and “%s” counts once', async (choice, tasks) => {
    const me = bot.meet();
    await me.say(bot.paperUrl);
    await me.say(EXPLAINS.right);
    const [offer] = await me.say(bot.web.route('/moss', article('How moss survives')));
    expect(offer.text).toMatch(/Use it here, .* or a new Spark\?/);

    await bot.taken(() => Promise.all([me.chat.click(choice, offer), me.chat.click(choice, offer)]), 2);
    await me.say('Sugars turn the cells of moss to glass.');
    expect(me.chat.text().match(/How moss survives\**\nI read the full text/g)).toHaveLength(1);
    expect(me.reread(offer).buttons).toEqual([]);
    expect(lastPrompt()).toContain('hold every membrane in place');
    expect(lastPrompt().includes(TITLE)).toBe(tasks === 1);
    expect((await me.run('tasks'))[0].buttons).toHaveLength(tasks);
  });
});
