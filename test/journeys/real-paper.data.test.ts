import { expect, onTestFinished, test } from 'vitest';
import { testInstall } from '../database.ts';
import { QUESTION } from './rig/paper.ts';
import { personIn, textOf } from './rig/person.ts';
import { codde, coddeJson } from './rig/program.ts';
import { EXCHANGES, readS2orc, S2ORC_TITLE } from './rig/s2orc.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot();

test('a real paper goes from /spark to a concept in Discord, which outlasts a restart', async () => {
  const url = bot.web.route('/2020.acl-main.447.pdf', readS2orc());
  const me = personIn(bot, bot.discord.dm());
  expect(textOf(await me.run('spark', { url }))).toContain(`${S2ORC_TITLE}\nI read the full text (15 pages)`);
  for (const text of EXCHANGES) expect(textOf(await me.say(text))).toBe(QUESTION);

  const [, second, third] = bot.model.requests.map(({ lastUser }) => lastUser);
  expect(second).toMatch(/8\.1M/);
  expect(third).toMatch(/\[p\. \d+, [^\]]+\][^[]*Jaccard index/);
  expect(textOf(await me.react(me.chat.last()))).toMatch(/^Saved: .*Source check: .*\(p\. \d+/s);

  await bot.stop('SIGKILL');
  await bot.start();
  expect(textOf(await me.run('concepts'))).toContain(EXCHANGES[2]);
}, 120_000);

test.each([
  ['a model', () => bot.model.env],
  ['none', () => ({})],
])('and in the terminal, with %s', async (_, modelEnv) => {
  const url = bot.web.route('/2020.acl-main.447.pdf', readS2orc());
  const install = await testInstall();
  onTestFinished(install.remove);
  const env = { ...install.env, ...bot.web.env, ...modelEnv() };

  const { stdout } = await codde(['chat'], env, [`/spark ${url}`, ...EXCHANGES, '✅']);
  expect(stdout).toContain(S2ORC_TITLE);
  expect(stdout.match(/^\/hint/gm)).toHaveLength(3);
  const [concept, ...others] = await coddeJson(['concepts'], env);
  expect(others).toEqual([]);
  expect(concept.sourceUrl).toBe(url);
  expect(EXCHANGES).toContain(concept.coreInsight);
});
