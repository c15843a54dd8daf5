import { afterAll, describe, expect, test } from 'vitest';
import { pause } from '../stand-ins/model.ts';
import { until } from './rig/bot.ts';
import { RECORDING, SLIDES, WHITEBOARD } from './rig/media.ts';
import { EXPLAINS, QUESTION, SAYS, TITLE } from './rig/paper.ts';
import { personIn, textOf } from './rig/person.ts';
import { inDiscord, inSlack, terminalBeside } from './rig/seats.ts';
import { sharedBot } from './rig/shared-bot.ts';

// What every adapter has to do, through its real client.

const bot = sharedBot({ slack: {} });
const terminal = terminalBeside(bot);
afterAll(terminal.leave);

const TOPIC = 'Kalman filters';
const CLAIM = 'They blend a prediction with a measurement.';
const lastRequest = () => bot.model.requests.at(-1);

describe.each([
  ['Discord', inDiscord],
  ['Slack', inSlack],
  ['the terminal', terminal.sit],
])('in %s', (_, spark) => {
  test('a paper goes through three exchanges to a checked concept', async () => {
    const seat = await spark(bot, bot.paperUrl);
    expect(seat.opening).toMatch(new RegExp(`${TITLE}.*I read the full text`, 's'));
    for (const text of [EXPLAINS.right, EXPLAINS.other, EXPLAINS.wrong])
      expect(await seat.say(text)).toContain(QUESTION);
    expect(await seat.press('Hint')).toContain(QUESTION);
    expect(bot.model.requests).toHaveLength(4);

    const saved = await seat.tick();
    expect(saved).toMatch(/Saved: Eviction in waves.*The source says otherwise/s);
    expect(saved).toContain(`${SAYS.result} (p. 2`);
    expect(await seat.retitle('Waves of eviction')).toContain('Edited: Waves of eviction');
    expect(await seat.say('!concepts')).toMatch(/Waves of eviction.*not settled/);
  });

  test('a long reply arrives whole and once, with readable mathematics', async () => {
    const seat = await spark(bot, TOPIC);
    const words = Array.from({ length: 1100 }, (_, index) => `w${index}x`);
    const ending = 'Is $\\alpha^2 \\leq 1$ worth $5 or $10? Try `echo $A $B`, <!channel> <@U1> @everyone.';
    bot.model.next({ text: `${words.join(' ')}\n\n${ending}`, chunkSize: 700, paceMs: 10 });
    const shown = await seat.say(CLAIM);
    expect(shown.match(/w\d+x/g)).toEqual(words);
    expect(shown).toMatch(/α² ?≤ ?1 worth \$5 or \$10\? Try `?echo \$A \$B/);
  });

  test('a voice message is shown, and answered and saved as the user’s words', async () => {
    const seat = await spark(bot, TOPIC);
    bot.model.hear(CLAIM, "Let's save this.", { status: 402 });
    expect(await seat.speak(RECORDING)).toMatch(new RegExp(`I heard.*${CLAIM}.*${QUESTION}`, 's'));
    expect(await seat.speak(RECORDING)).toMatch(new RegExp(`Saved: .*${CLAIM}`, 's'));
    expect(await seat.speak(RECORDING)).toMatch(/could not transcribe that: .*credit/);
  });

  test('an image reaches the model and stays in view, and an unsupported file is named', async () => {
    const seat = await spark(bot, TOPIC);
    expect(await seat.attach(WHITEBOARD)).toContain(QUESTION);
    await seat.say(CLAIM);
    expect(bot.model.requests.map(({ pictures }) => pictures)).toEqual([1, 1]);
    expect(await seat.attach(SLIDES)).toMatch(/talk\.pptx: it is an Office document/);
  });
});

describe.each([
  ['discord', inDiscord],
  ['slack', inSlack],
] as const)('on %s', (platform, spark) => {
  test('the first words show at once, and the reply ends whole though its last edit fails', async () => {
    const { me } = await spark(bot, TOPIC);
    const rest = pause();
    bot.model.next({ text: ['Why ', rest, 'blend?'] });
    bot[platform].deliverNextTwice();
    await bot.taken(() => me.chat.send(CLAIM));
    await expect.poll(() => me.chat.last().text).toMatch(/^Why/);
    bot[platform].fail('edit', 500, { times: 2 });
    rest.release();
    await bot.idle();
    expect(me.chat.botMessages().slice(1)).toMatchObject([
      { text: 'Why blend?', buttons: ['Hint', 'Tell me', 'Save'] },
    ]);
  });

  test('a displayed equation is a picture', async () => {
    const { me } = await spark(bot, TOPIC);
    bot.model.next('The gain is\n\n$$K = \\frac{P}{P + R}$$\n\nWhat if the noise grows?');
    const shown = await me.say(CLAIM);
    expect(shown.flatMap(({ files }) => files)).toMatchObject([{ name: expect.stringMatching(/\.png$/) }]);
    expect(textOf(shown)).toMatch(/The gain is.*What if the noise grows/s);
  });

  test('the text that came with an oversized or unsupported file is answered', async () => {
    const { me } = await spark(bot, TOPIC);
    const shown = await me.say(CLAIM, { files: [SLIDES, { name: 'huge.pdf', content: 'x', size: 200e6 }] });
    expect(textOf(shown)).toMatch(new RegExp(`Office document.*huge\\.pdf.*64 MB.*${QUESTION}`, 's'));
  });

  test('an edit or a deletion changes the transcript, and neither a reply nor a concept', async () => {
    const { me } = await spark(bot, TOPIC);
    await me.say('They are always linear.');
    await me.say(CLAIM);
    await me.say('!save');
    const [first, second] = me.chat.messages().filter(({ fromBot }) => !fromBot);
    const [shown, calls] = [me.chat.text(), bot.model.requests.length];

    me.chat.edit(second, 'They weigh two guesses.');
    me.chat.deleteMessage(first);
    await me.say('What now?');
    expect(bot.model.requests).toHaveLength(calls + 1);
    const said = lastRequest().messages.filter(({ role }) => role === 'user');
    expect(textOf(said)).toContain('They weigh two guesses.');
    expect(textOf(said)).not.toContain('always linear');
    expect(me.chat.text()).toBe(`${shown}\n${QUESTION}`);
    expect(textOf(await me.say('!concepts'))).toContain(CLAIM);
  });

  test('in a shared channel, my thread is mine and what is personal stays private', async () => {
    const [mine, theirs] = [bot.regular(platform), bot.regular(platform)];
    const dm = personIn(bot, bot[platform].dm(mine));
    await dm.run('settings');
    await dm.fill('Change', { interests: 'beekeeping' });
    const channel = bot[platform].addChannel().as(mine);
    if (platform === 'discord') channel.deny('CreatePrivateThreads');
    await personIn(bot, channel).say(`!spark ${TOPIC}`);
    const [thread] = channel.threads();
    const [me, other] = [personIn(bot, thread), personIn(bot, thread.as(theirs))];
    const [question] = await me.say(CLAIM);

    other.chat.send('They are a kind of coffee filter.');
    other.chat.react(question);
    expect(textOf(await other.press('Save'))).toContain('someone else');
    await me.say('!settings');
    await me.say('!tasks');
    expect(me.chat.text() + dm.chat.text()).toMatch(new RegExp(`${TOPIC}.*feynman`, 's'));
    expect(other.chat.text()).not.toMatch(/beekeeping|feynman|Saved/);
    expect(bot.model.requests).toHaveLength(1);
    expect(lastRequest().prompt).not.toContain('beekeeping');

    await dm.say(`!spark ${CLAIM.repeat(3)}`);
    expect(lastRequest().prompt).toContain('beekeeping');
  });

  test('a newcomer who skips the questions is not asked again', async () => {
    const me = personIn(bot, bot[platform].dm(bot[platform].addUser('skipper')));
    await me.say('!tasks');
    await me.press('Skip');
    await me.say('!tasks');
    expect(me.chat.text()).toContain('Skipped.');
    expect(me.chat.text()).not.toContain('Welcome');
  });

  test('a newcomer is asked two things, which holds nothing up', async () => {
    const user = bot[platform].addUser('newcomer', { timeZone: 'Asia/Tokyo' });
    const me = personIn(bot, bot[platform].dm(user));
    const [welcome] = await me.say(TOPIC);
    await until(
      () => [me.chat, ...me.chat.threads()].some((chat) => /Explain it/.test(chat.text())),
      'the opening',
    );
    expect(welcome.buttons).toEqual(['Answer', 'Skip']);
    expect(welcome.text).toContain(platform === 'slack' ? 'Asia/Tokyo' : 'Which time zone');

    await me.fill('Answer', { timeZone: 'Atlantis', interests: 'bees, optics' });
    expect(me.reread(welcome).text).toMatch(/no time zone “Atlantis”.*bees, optics/s);
    await me.fill('Change', { timeZone: 'new york' });
    const settings = await me.run('settings');
    expect(settings).toMatchObject([{ text: expect.stringMatching(/America\/New\\?_York.*bees, optics/s) }]);
  });
});
