import { chmod, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codde } from '../../../test/journeys/rig/program.ts';
import { startDiscord } from '../../../test/stand-ins/discord/index.ts';
import { forThisTest, offlineInstall } from '../../../test/stand-ins/offline.ts';
import { startOpenRouterAccount } from '../../../test/stand-ins/openrouter-account.ts';
import { startSilence } from '../../../test/stand-ins/silence.ts';
import { startSlack } from '../../../test/stand-ins/slack/index.ts';
import { runChecks } from './index.ts';

async function doctor(env: Record<string, string>, folder: string, timeoutMs = 30_000) {
  const checks = await runChecks({ env, folder, timeoutMs, stopping: new AbortController().signal });
  return {
    failures: checks.filter(({ ok }) => !ok).map(({ name }) => name),
    details: Object.fromEntries(checks.map(({ name, detail }) => [name, detail])),
  };
}

test('a fresh install is ok, reaches for nothing and makes nothing', async () => {
  const { home, env, outside } = await offlineInstall();
  const { failures, details } = await doctor({ ...env, CODDE_HOME: join(home, 'new') }, home);
  expect(failures).toEqual([]);
  expect(details.slack).toContain('codde setup slack');
  expect(outside.connections()).toBe(0);
  expect(await readdir(home)).toEqual([]);
});

test('one failure hides no other, and no secret is shown', async () => {
  const { home, env } = await offlineInstall();
  const router = await forThisTest(startOpenRouterAccount());
  const discord = await forThisTest(startDiscord({ messageContent: false }));
  const slack = await forThisTest(startSlack());
  slack.fail('auth.test', { error: `revoked\n${slack.env.SLACK_BOT_TOKEN}` });
  const faults = { OPENROUTER_API_KEY: 'sk-or-v1-revoked', TIER1_MODEL: 'gone/model', CODDE_OWNER: 'me' };
  const { failures, details } = await doctor(
    { ...env, ...router.env, ...discord.env, ...slack.env, ...faults },
    home,
  );
  expect(failures).toEqual(['settings', 'model key', 'models', 'discord intent', 'slack bot token']);
  expect(details['slack bot token']).toContain('(revoked [secret])');
  expect(JSON.stringify(details)).not.toContain(faults.OPENROUTER_API_KEY);
});

test('servers that never answer are each given up on', async () => {
  const { home } = await offlineInstall();
  const { host } = await forThisTest(startSilence());
  const env = {
    CODDE_HOME: home,
    DATABASE_URL: `postgres://me:hunter2-secret@${host}/codde`,
    REDIS_URL: `redis://${host}`,
    LLM_BASE_URL: `http://${host}/v1`,
    DISCORD_API_URL: `http://${host}`,
    DISCORD_TOKEN: 'a.b.c',
    SLACK_API_URL: `http://${host}`,
    SLACK_BOT_TOKEN: 'xoxb-1',
    SLACK_APP_TOKEN: 'xapp-1',
  };
  const { details } = await doctor(env, home, 100);
  for (const name of ['database', 'redis', 'models', 'discord token', 'slack bot token', 'slack app token'])
    expect(details[name]).toMatch(new RegExp(`at \\S*${host} \\(no answer in 0.1 s\\).*_URL`));
});

test('each invalid setting is named with its place, and what stands on one is not checked', async () => {
  const { home, env, outside } = await offlineInstall();
  await writeFile(
    join(home, '.env'),
    `DATABASE_URL=mysql://me:hunter2-secret@db\nREDIS_URL=redis://${outside.host}`,
  );
  const { failures, details } = await doctor(
    { ...env, LLM_BASE_URL: 'ollama', OPENROUTER_API_KEY: 'k' },
    home,
  );
  expect(failures).toEqual(['settings']);
  expect(details.settings).toMatch(
    /^DATABASE_URL must .* in \S+\.env\. LLM_BASE_URL must .* in the environment\.$/,
  );
  expect(details.settings).not.toMatch(/hunter2|REDIS_URL/);
  expect(details.storage).toMatch(/Not checked.*DATABASE_URL/);
  expect(outside.connections()).toBe(0);
});

test('a .env whose secrets others can read is pointed out', async () => {
  const { home, env } = await offlineInstall();
  await writeFile(join(home, '.env'), 'LLM_API_KEY=a-long-secret');
  await chmod(join(home, '.env'), 0o644);
  expect((await doctor(env, home)).details.settings).toContain(`chmod 600 ${join(home, '.env')}`);
});

test('the command fails on an invalid setting, which `codde setup` can mend', async () => {
  const { home, env } = await offlineInstall();
  await writeFile(join(home, '.env'), 'CODDE_OWNER=me\n');
  const before = await codde(['doctor', '--json'], env);
  expect(before).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^codde: 1 check failed: settings.*\n$/),
  });
  expect(JSON.parse(before.stdout)).toEqual({
    ok: false,
    checks: expect.arrayContaining([
      { name: 'settings', ok: false, detail: expect.stringContaining('CODDE_OWNER') },
    ]),
  });

  const mending = await codde(['setup', 'discord', '--json'], env, ['discord:1', '']);
  expect(mending.code).toBe(0);
  expect(JSON.parse(mending.stdout).saved).toEqual(['CODDE_OWNER']);
  expect((await doctor(env, home)).failures).toEqual([]);
});
