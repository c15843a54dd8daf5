import { expect, test } from 'vitest';
import { QUESTION, tutor } from './rig/paper.ts';
import { textOf } from './rig/person.ts';
import { sharedBot } from './rig/shared-bot.ts';

const NOTES = 'The user began with the zebra claim.';

const bot = sharedBot({
  model: {
    as: 'llama.cpp',
    contextTokens: 4096,
    script: (request) => (request.system.includes('running notes') ? NOTES : tutor(request)),
  },
});

test('past the model’s context, older turns are summarised and none is dropped', async () => {
  const me = bot.meet();
  await me.say(bot.paperUrl);
  const claims = Array.from({ length: 8 }, (_, index) => `Claim number ${index} is about waves.`);
  for (const claim of claims) {
    expect(textOf(await me.say(`${claim} ${'The cache then sweeps its shards again. '.repeat(25)}`))).toBe(
      QUESTION,
    );
  }

  const summaries = bot.model.requests.filter(({ system }) => system.includes('running notes'));
  const { prompt } = bot.model.requests.at(-1);
  expect(prompt).toContain(NOTES);
  expect(summaries.length).toBeLessThan(claims.length / 2);
  const seen = [prompt, ...summaries.map(({ lastUser }) => lastUser)].join();
  expect(claims.map((claim) => seen.split(claim).length - 1)).toEqual(claims.map(() => 1));

  // A summary that holds a deleted message is written anew.
  me.chat.deleteMessage(me.chat.messages().find(({ text }) => text.startsWith(claims[0])));
  bot.model.requests.length = 0;
  await me.say('And so on.');
  const anew = bot.model.requests.find(({ system }) => system.includes('running notes')).lastUser;
  expect(anew).toContain(claims[1]);
  expect(anew).not.toMatch(new RegExp(`${claims[0]}|${NOTES}`));

  expect(textOf(await me.run('save'))).toMatch(/Saved: Eviction in waves.*Not covered/s);
  expect(textOf(await me.run('usage'))).toContain('Today: **$0.00**');
});
