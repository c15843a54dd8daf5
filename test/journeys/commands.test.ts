import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { emptyHome, testInstall } from '../database.ts';
import { pause } from '../stand-ins/model.ts';
import { until } from './rig/bot.ts';
import { EXPLAINS, PAPER, QUESTION, SAYS, TITLE } from './rig/paper.ts';
import { personIn, textOf } from './rig/person.ts';
import { codde, coddeJson, spawnCodde } from './rig/program.ts';
import { sharedBot } from './rig/shared-bot.ts';

describe('beside a running bot', () => {
  const bot = sharedBot({ env: { CODDE_ALLOWED_USERS: '' } });

  test('the terminal and the owner’s account share one library, which a backup carries elsewhere', async () => {
    const saved = await coddeJson(
      ['run', 'save_concept', '{"title": "Entropy", "coreInsight": "It counts ways."}'],
      bot.env,
    );
    const owner = personIn(bot, bot.discord.dm());
    expect(textOf(await owner.run('concepts'))).toContain('It counts ways.');
    await owner.say(bot.paperUrl);
    await owner.say(`${EXPLAINS.right} Let's save this.`);

    const [tasks, concepts, { path }] = await Promise.all(
      ['tasks', 'concepts', 'backup'].map((command) => coddeJson([command], bot.env)),
    );
    expect(tasks).toEqual([{ id: concepts[0].taskId, kind: 'spark', stage: 'ready', title: TITLE }]);
    expect(concepts).toMatchObject([{ coreInsight: EXPLAINS.right }, saved]);

    const elsewhere = await testInstall();
    onTestFinished(elsewhere.remove);
    expect(await codde(['restore', path], elsewhere.env)).toMatchObject({ code: 0 });
    expect(await coddeJson(['concepts'], elsewhere.env)).toEqual(concepts);
  });

  test('nobody but the owner is served by default', async () => {
    const dm = bot.discord.dm(bot.discord.addUser('stranger'));
    dm.send('Kalman filters');
    await expect.poll(dm.text).toContain('this codde is private');
  });

  test('codde worker finishes a reply by itself, and a start keeps trying an unreachable platform', async () => {
    const owner = personIn(bot, bot.discord.dm());
    await owner.say('/spark Kalman filters');
    const stuck = pause();
    bot.model.next({ text: [stuck] });
    await bot.taken(() => owner.chat.send('They blend two guesses.'));
    await stuck.reached;
    await bot.stop('SIGKILL');

    const worker = spawnCodde(['worker'], bot.env);
    onTestFinished(() => void worker.stop('SIGKILL'));
    await until(() => owner.chat.last().buttons.includes('Hint'), 'the worker’s reply');
    expect(bot.discord.isConnected()).toBe(false);
    expect(await worker.stop()).toMatchObject({ code: 0 });

    const outage = bot.discord.fail(() => true, 500, { times: Infinity });
    const started = bot.start();
    await until(() => bot.log().includes('I keep trying'), 'the first failure');
    outage.lift();
    await started;
    expect(textOf(await owner.say('Each has a weight.'))).toBe(QUESTION);
  }, 120_000);

  test('the next start takes the daily backup, and a new owner gets none of the data', async () => {
    const heir = bot.discord.addUser('heir');
    await personIn(bot, bot.discord.dm()).say('/spark Entropy');
    await bot.stop();
    await bot.start({ CODDE_OWNER: `discord:${heir.id}` });

    const shown = textOf(await personIn(bot, bot.discord.dm(heir)).run('tasks'));
    expect(shown).toContain('You start with an empty library');
    expect(shown).toContain('No tasks yet');
    const backups = () => readdir(join(bot.env.CODDE_HOME, 'backups'));
    await expect.poll(backups).toContainEqual(expect.stringContaining('daily'));
  });
});

describe('without a database', () => {
  async function home() {
    const { env, remove } = await emptyHome();
    onTestFinished(remove);
    return env;
  }

  test('codde read gives what the tutor would read', async () => {
    const env = await home();
    await writeFile(join(env.CODDE_HOME, 'paper'), PAPER);
    expect(await coddeJson(['read', 'paper'], env)).toMatchObject({
      title: TITLE,
      coverage: 'full',
      text: expect.stringContaining(SAYS.appendix),
    });
  });

  test.each([
    [['read', 'missing.pdf'], {}, /missing\.pdf is not a file/],
    [['run', 'save_concept', '{"title": "x"}'], {}, /coreInsight: text is needed/],
    [['run', 'save_concept', '{title}'], {}, /not a JSON object/],
    [['run', 'nothing'], {}, /no operation called “nothing”/],
    [['nothing'], {}, /unknown command 'nothing'/],
    [['tasks'], { CODDE_DAILY_BUDGET_USD: 'lots' }, /CODDE_DAILY_BUDGET_USD must be a number/],
  ])('%j fails with one line that names the cause', async (args, settings, cause) => {
    const { code, stdout, stderr } = await codde([...args, '--json'], { ...(await home()), ...settings });
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(/^codde: .*\n$/);
    expect(stderr).toMatch(cause);
  });
});
