import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { parse } from 'dotenv';
import { expect, test } from 'vitest';
import { startDiscord } from '../../../test/stand-ins/discord/index.ts';
import { startModel } from '../../../test/stand-ins/model.ts';
import { forThisTest, offlineInstall } from '../../../test/stand-ins/offline.ts';
import { startOpenRouterAccount } from '../../../test/stand-ins/openrouter-account.ts';
import { startSlack } from '../../../test/stand-ins/slack/index.ts';
import { loadConfig } from '../settings.ts';
import { runSetUp } from './index.ts';

async function newcomer() {
  const { home, env } = await offlineInstall();
  const folder = join(home, 'work');
  await mkdir(folder);
  const router = await forThisTest(startOpenRouterAccount());
  const discord = await forThisTest(startDiscord());
  env.OPENROUTER_API_URL = router.env.OPENROUTER_API_URL;
  env.DISCORD_API_URL = discord.env.DISCORD_API_URL;

  function begin({ only = undefined as string | undefined, isTTY = false } = {}) {
    const input = Object.assign(new PassThrough(), { isTTY });
    const output = new PassThrough({ encoding: 'utf8' });
    let screen = '';
    let seen = 0;
    output.on('data', (text) => {
      screen += text;
    });
    const stopping = new AbortController().signal;
    const done = runSetUp({ env, folder, input, output, stopping, only, timeoutMs: 30_000 });
    const ended = done.catch((error) => error);
    return {
      input,
      ended,
      screen: () => screen,
      link: () => /http\S+\/auth\?\S+/.exec(screen)?.[0] as string,
      async on(prompt: string, keys = '') {
        await expect.poll(() => screen.slice(seen), { interval: 5 }).toContain(prompt);
        seen = screen.length;
        input.write(keys);
      },
    };
  }

  return {
    env,
    folder,
    path: join(home, '.env'),
    router,
    discord,
    key: router.env.OPENROUTER_API_KEY,
    token: discord.env.DISCORD_TOKEN,
    config: () => loadConfig(env, folder),
    begin,
    async pipe(lines: string[], only?: string) {
      const run = begin({ only });
      run.input.end(lines.map((line) => `${line}\n`).join(''));
      return { result: await run.ended, screen: run.screen() };
    },
  };
}

test('piped answers set up all three, with a second try after each wrong one', async () => {
  const user = await newcomer();
  const slack = await forThisTest(startSlack());
  const { SLACK_BOT_TOKEN, SLACK_APP_TOKEN, SLACK_API_URL } = slack.env;
  user.env.SLACK_API_URL = SLACK_API_URL;
  const { result, screen } = await user.pipe([
    ...['7', '2', 'sk-or-v1-mistyped', `OPENROUTER_API_KEY="${user.key}"`],
    ...['maybe', 'y', 'mistyped.discord.token', ` Bot ${user.token}\r`, ''],
    ...['YES', SLACK_APP_TOKEN, SLACK_BOT_TOKEN, SLACK_APP_TOKEN],
  ]);

  expect(result.parts).toEqual({ model: 'works', discord: 'works', slack: 'works' });
  const secrets = {
    OPENROUTER_API_KEY: user.key,
    DISCORD_TOKEN: user.token,
    SLACK_BOT_TOKEN,
    SLACK_APP_TOKEN,
  };
  expect(parse(await readFile(user.path))).toEqual(secrets);
  expect(user.config()).toMatchObject(secrets);
  expect((await stat(user.path)).mode & 0o777).toBe(0o600);
  expect(screen).toMatch(/OpenRouter rejected.*Discord rejected.*belongs in SLACK_APP_TOKEN/s);
  for (const secret of [...Object.values(secrets), 'mistyped']) expect(screen).not.toContain(secret);

  expect(screen).toMatch(/oauth2\/authorize\?client_id=\d+&scope=bot\S+&permissions=377957239808\n/);
  const link = new URL(/https:\S+new_app=1\S+/.exec(screen)?.[0] as string);
  const manifest = await readFile(new URL('../../../slack/manifest.json', import.meta.url), 'utf8');
  expect(JSON.parse(link.searchParams.get('manifest_json') as string)).toEqual(JSON.parse(manifest));
  expect([...user.discord.violations, ...slack.violations]).toEqual([]);
});

test('skipping everything writes nothing', async () => {
  const user = await newcomer();
  const { result } = await user.pipe(['', '', '']);
  expect(Object.values(result.parts)).toEqual(Array(3).fill('not set up'));
  expect(await readdir(user.env.CODDE_HOME)).toEqual(['work']);
});

test('an endless input is read no further than needed', async () => {
  const run = (await newcomer()).begin();
  run.input.write('\n\n\n');
  run.input.write('more\n');
  expect((await run.ended).saved).toEqual([]);
  expect(run.input.readableLength).toBe('more\n'.length);
});

test('a second run keeps what works and mends what does not', async () => {
  const user = await newcomer();
  const withToken = (token: string) =>
    `# mine\nOPENROUTER_API_KEY=${user.key}\nDISCORD_TOKEN=${token} # bot\n`;
  await writeFile(user.path, withToken('reset.since.then'));
  const { result } = await user.pipe(['', 'y', user.token, '', '']);
  expect(result).toMatchObject({ saved: ['DISCORD_TOKEN'], parts: { model: 'works', discord: 'works' } });
  expect(await readFile(user.path, 'utf8')).toBe(withToken(user.token));
});

test('an input that ends early stops it, with what was checked saved', async () => {
  const user = await newcomer();
  const { result } = await user.pipe(['2', user.key, 'y']);
  expect(result.message).toMatch(/input ended.*codde setup/);
  expect(user.config().OPENROUTER_API_KEY).toBe(user.key);
});

test('at a terminal, secrets do not show, and Ctrl-C during a check keeps the earlier ones', async () => {
  const user = await newcomer();
  const hanging = user.discord.fail(() => true, 'hang');
  const run = user.begin({ isTTY: true });
  await run.on('Number', '2\r');
  await run.on('OpenRouter key', `${user.key}\r\r${user.key}`);
  await run.on('Set up Discord?', 'yes\r');
  await run.on('Bot token', `${user.token}\r`);
  await hanging.struck;
  run.input.write('\x03');

  expect((await run.ended).message).toMatch(/^Stopped/);
  expect(run.screen()).toContain('yes');
  expect(run.screen()).not.toMatch(new RegExp(`${user.key}|${user.token}`));
  expect(parse(await readFile(user.path))).toEqual({ OPENROUTER_API_KEY: user.key });
});

test('the intent can be switched on while set-up waits', async () => {
  const user = await newcomer();
  user.discord.options.messageContent = false;
  const run = user.begin({ only: 'discord' });
  run.input.write(`y\n${user.token}\n\n`);
  await run.on('check again?');
  user.discord.options.messageContent = true;
  run.input.write('y\n');
  expect((await run.ended).parts).toEqual({ discord: 'works' });
  expect(run.screen()).toMatch(/intent is off.*Message Content is on/s);
});

test.each(['calls back', 'is elsewhere'])('signing in from a browser that %s', async (browser) => {
  const user = await newcomer();
  const run = user.begin({ only: 'model', isTTY: true });
  await run.on('Number', '1\r');
  await run.on('Address');
  const redirect = user.router.allow(run.link()).redirect as string;
  expect((await fetch(new URL('/other?code=planted', redirect))).status).toBe(404);
  if (browser === 'calls back') expect(await (await fetch(redirect)).text()).toContain('close this tab');
  else run.input.write(`${redirect}\r`);

  expect((await run.ended).parts).toEqual({ model: 'works' });
  expect(user.config().OPENROUTER_API_KEY).toBe(user.key);
  expect(run.screen()).not.toContain(user.key);
});

test('over SSH the code is pasted, and a wrong one can be corrected', async () => {
  const user = await newcomer();
  user.env.SSH_CONNECTION = 'yes';
  const run = user.begin({ only: 'model', isTTY: true });
  await run.on('Number', '1\r');
  await run.on('The code', 'cut-short\r');
  const { code, redirect } = user.router.allow(run.link());
  await run.on('refused the code', `${code}\r`);
  await run.ended;
  expect(redirect).toBeNull();
  expect(user.config().OPENROUTER_API_KEY).toBe(user.key);
});

test('Ollama is found and one of its chat models chosen; OpenRouter can then take its place', async () => {
  const user = await newcomer();
  const models = ['nomic-embed-text:latest', 'llama3.2:3b', 'qwen3:8b'];
  const ollama = await forThisTest(startModel({ as: 'ollama', models }));
  user.env.OLLAMA_HOST = new URL(ollama.url).host;
  const { screen } = await user.pipe(['3', '2'], 'model');
  expect(screen).toMatch(/found at 127.*1\. llama3\.2:3b\n {2}2\. qwen3:8b\n/s);
  expect(user.config()).toMatchObject({
    LLM_BASE_URL: ollama.url,
    TIER1_MODEL: 'qwen3:8b',
    TIER3_MODEL: 'qwen3:8b',
  });

  const { result } = await user.pipe(['y', '2', user.key], 'model');
  expect(result.parts.model).toBe('works');
  expect(parse(await readFile(user.path))).toEqual({ OPENROUTER_API_KEY: user.key });
});

test('choosing an Ollama that is not there says how to start it', async () => {
  const { result, screen } = await (await newcomer()).pipe(['3', ''], 'model');
  expect(screen).toMatch(/No Ollama answers at 127.*ollama serve/);
  expect(result.saved).toEqual([]);
});

test.each([
  ['codde’s', 'OPENROUTER_API_KEY=\n', true],
  ['another project’s', 'PORT=3000\nDATABASE_URL=postgres://app@127.0.0.1:1/app\n', false],
])('the working folder’s .env is written only if it is ours: %s', async (_, contents, isWritten) => {
  const user = await newcomer();
  await writeFile(join(user.folder, '.env'), contents);
  const { result } = await user.pipe(['2', user.key], 'model');
  expect(result.path).toBe(isWritten ? join(user.folder, '.env') : user.path);
  expect(await readFile(result.path, 'utf8')).toBe(`OPENROUTER_API_KEY=${user.key}\n`);
  expect(user.config().OPENROUTER_API_KEY).toBe(user.key);
});

test.each([
  ['a stale value', 'sk-or-v1-stale', ['y']],
  ['an empty one', '', []],
])('it says when the environment overrides the file with %s', async (_, value, first) => {
  const user = await newcomer();
  user.env.OPENROUTER_API_KEY = value;
  const { result, screen } = await user.pipe([...first, '2', user.key], 'model');
  expect(result.overridden).toEqual(['OPENROUTER_API_KEY']);
  expect(screen).toMatch(/environment overrides.*Unset OPENROUTER_API_KEY/);
});

test('invalid settings are offered for repair, and a part with an invalid address is left alone', async () => {
  const user = await newcomer();
  user.env.DISCORD_API_URL = 'proxy';
  await writeFile(user.path, 'DATABASE_URL=mysql://me:hunter2-secret@db\nCODDE_DAILY_BUDGET_USD=lots\n');
  const { result, screen } = await user.pipe(['-', 'five', '2.50', '', '', '']);
  expect(result).toMatchObject({ invalid: ['DISCORD_API_URL'], parts: { discord: 'needs attention' } });
  expect(parse(await readFile(user.path))).toEqual({ CODDE_DAILY_BUDGET_USD: '2.50' });
  expect(screen).not.toContain('hunter2');
});
