import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyHome } from '../../test/database.ts';
import { parseConfig, settingsSchema } from '../core/config.ts';
import { loadConfig } from './settings.ts';

async function folderWith(envFile: string | Buffer) {
  const { home, remove } = await emptyHome();
  onTestFinished(remove);
  await mkdir(join(home, 'work'));
  await writeFile(join(home, 'work/.env'), envFile);
  return { home, load: (env = {}) => loadConfig({ CODDE_HOME: home, ...env }, join(home, 'work')) };
}

test('the environment comes before the folder’s .env, and that before the home’s', async () => {
  const { home, load } = await folderWith('TIER1_MODEL=folder\nTIER2_MODEL=folder\nTIER3_MODEL=');
  await writeFile(join(home, '.env'), 'TIER1_MODEL=home\nTIER2_MODEL=home\nTIER3_MODEL=home');
  expect(load({ TIER1_MODEL: 'env' })).toMatchObject({
    TIER1_MODEL: 'env',
    TIER2_MODEL: 'folder',
    TIER3_MODEL: 'home',
  });
});

const LINES = 'DISCORD_TOKEN="a.b"\r\nexport LLM_BASE_URL = http://localhost:8080/v1/ # mine\r\n';

test.each([
  ['with a byte order mark', Buffer.from(`\ufeff${LINES}`)],
  ['as UTF-16', Buffer.from(`\ufeff${LINES}`, 'utf16le')],
])('a .env saved %s is read', async (_, bytes) => {
  const { load } = await folderWith(bytes);
  expect(load()).toMatchObject({ DISCORD_TOKEN: 'a.b', LLM_BASE_URL: 'http://localhost:8080/v1' });
});

test.each([
  [{ DATABASE_URL: 'mysql://me:hunter2-secret@host/db' }, /^DATABASE_URL must be an address(?!.*hunter2)/],
  [{ REDIS_URL: 'redis://host' }, /REDIS_URL needs DATABASE_URL/],
  [{ CODDE_OWNER: '12345' }, /CODDE_OWNER must be .* discord:123/],
])('%j is refused by name', (env, message) => {
  expect(() => parseConfig(env)).toThrow(message);
});

test('.env.example names every setting, and changes nothing as it is', async () => {
  const example = await readFile(new URL('../../.env.example', import.meta.url), 'utf8');
  const named = [...example.matchAll(/^(?:# )?([A-Z\d_]+)=/gm)].map(([, name]) => name);
  expect(named.toSorted()).toEqual(Object.keys(settingsSchema.shape).toSorted());
  const { home, load } = await folderWith(example);
  expect(load()).toEqual(parseConfig({ CODDE_HOME: home }));
});
