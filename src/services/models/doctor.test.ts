import { expect, test } from 'vitest';
import { findings } from '../../../test/checks.ts';
import { sendError } from '../../../test/stand-ins/model/reply.ts';
import { startModel } from '../../../test/stand-ins/model.ts';
import { forThisTest } from '../../../test/stand-ins/offline.ts';
import { startOpenRouterAccount } from '../../../test/stand-ins/openrouter-account.ts';
import { examine } from './doctor.ts';
import { ollamaUrl } from './ollama.ts';

const credits = (total_credits: number, total_usage: number) => ({ credits: { total_credits, total_usage } });

test.each([
  [credits(10, 2.5), /\$7\.50 left/],
  [{ ...credits(0, 0), key: { limit_remaining: 30 } }, /may spend \$30\.00/],
  [{}, /does not tell/],
])('an account with %j passes, and no model is called', async (options, detail) => {
  const router = await forThisTest(startOpenRouterAccount(options));
  const { all, failures } = await findings(examine, {
    ...router.env,
    TIER2_MODEL: 'anthropic/claude-sonnet-4.6:nitro',
  });
  expect(failures).toEqual({});
  expect(all['model credit']).toMatch(detail);
  expect(router.calls.filter((call) => !call.startsWith('GET'))).toEqual([]);
});

test.each([
  ['model credit', credits(10, 10), {}, /no credit.*settings\/credits/],
  ['model credit', credits(10, 10.2), {}, /no credit left/],
  ['model credit', { key: { is_free_tier: true } }, {}, /no credit for paid models/],
  ['model credit', { ...credits(10, 1), key: { limit_remaining: 0 } }, {}, /Raise the limit/],
  ['model key', { key: { is_management_key: true } }, {}, /management key/],
  [
    'model key',
    {},
    { OPENROUTER_API_KEY: 'sk-or-v1-revoked' },
    /rejected OPENROUTER_API_KEY.*settings\/keys/,
  ],
  ['model key', {}, { OPENROUTER_API_KEY: 'sk-or-v1-…' }, /holds a character/],
  [
    'models',
    {},
    { TIER1_MODEL: 'deepseek/deepseek-v4-flash:free' },
    /not serve \S+:free\. Set TIER1_MODEL to/,
  ],
])('%s alone fails with %j %j', async (name, options, env, detail) => {
  const router = await forThisTest(startOpenRouterAccount(options));
  const { failures } = await findings(examine, { ...router.env, ...env });
  expect(failures).toEqual({ [name]: expect.stringMatching(detail) });
});

test('free models need no credit', async () => {
  const id = 'openrouter/free';
  const { env } = await forThisTest(startOpenRouterAccount({ models: [id], key: { is_free_tier: true } }));
  const { failures } = await findings(examine, { ...env, TIER1_MODEL: id, TIER2_MODEL: id, TIER3_MODEL: id });
  expect(failures).toEqual({});
});

test.each([
  ['model context', { as: 'llama.cpp', contextTokens: 4096 }, {}, /only 4,096 tokens.*-c 16384/],
  ['model context', { as: 'compatible' }, { LLM_CONTEXT_TOKENS: '65536' }, /more than the 32,768/],
  ['model context', { as: 'compatible' }, { LLM_CONTEXT_TOKENS: '2048' }, /limits the context/],
  ['models', { as: 'compatible' }, { TIER3_MODEL: 'other' }, /not have other.*one of local-model/],
  ['models', { as: 'ollama', models: ['a:1b', 'b:1b'] }, {}, /TIER3_MODEL to one of a:1b, b:1b/],
  ['models', { as: 'ollama', models: [] }, {}, /ollama pull/],
  [
    'models',
    { as: 'compatible', list: (response) => sendError(response, 401, 'No') },
    {},
    /Correct LLM_API_KEY/,
  ],
] as const)('%s alone fails on %j with %j', async (name, options, env, detail) => {
  const server = await forThisTest(startModel(options));
  const { failures } = await findings(examine, { ...server.env, ...env });
  expect(failures).toEqual({ [name]: expect.stringMatching(detail) });
  expect(server.requests).toEqual([]);
});

test('llama.cpp serves any name', async () => {
  const { env } = await forThisTest(startModel({ as: 'llama.cpp' }));
  const { all, failures } = await findings(examine, { ...env, TIER3_MODEL: 'anything' });
  expect(failures).toEqual({});
  expect(all['model context']).toBe('32,768 tokens.');
});

test('an address without /v1 is pointed out', async () => {
  const { url } = await forThisTest(startModel({ as: 'ollama' }));
  const { failures } = await findings(examine, { LLM_BASE_URL: new URL(url).origin });
  expect(failures.models).toContain('ends in /v1');
});

test('Ollama’s context is a warning until the model is loaded, and then a finding', async () => {
  const { env, url } = await forThisTest(startModel({ as: 'ollama', contextTokens: 4096 }));
  const before = await findings(examine, env);
  expect(before.failures).toEqual({});
  expect(before.all['model context']).toMatch(/only while it is loaded.*OLLAMA_CONTEXT_LENGTH/);

  const reply = await fetch(`${url}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${env.LLM_API_KEY}` },
    body: JSON.stringify({
      model: 'local-model',
      stream: true,
      messages: [{ role: 'user', content: 'Hello' }],
    }),
  });
  await reply.text();
  const after = await findings(examine, env);
  expect(after.failures['model context']).toMatch(/only 4,096 tokens.*OLLAMA_CONTEXT_LENGTH/);
});

test.each([
  [undefined, 'http://127.0.0.1:11434/v1'],
  ['0.0.0.0', 'http://127.0.0.1:11434/v1'],
  [':8000', 'http://127.0.0.1:8000/v1'],
  ['[::]:8000', 'http://127.0.0.1:8000/v1'],
  ['box.lan', 'http://box.lan:11434/v1'],
  ['box.lan:80', 'http://box.lan/v1'],
  ['https://box.lan/ollama/', 'https://box.lan/ollama/v1'],
  ['http://box.lan:11434/v1', 'http://box.lan:11434/v1'],
  ['not a host', undefined],
])('OLLAMA_HOST=%s means %s', (host, url) => {
  expect(ollamaUrl(host)).toBe(url);
});
