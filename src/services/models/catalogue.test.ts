import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { question, startClient } from '../../../test/stand-ins/model/client.ts';
import { sendError, sendJson } from '../../../test/stand-ins/model/reply.ts';

const SONNET = 'anthropic/claude-sonnet-4.6';

test.each(['openrouter', 'compatible', 'llama.cpp'])('%s says what context it serves', async (as) => {
  const { models } = await startClient({ as, contextTokens: 12_288 });
  expect(await models.contextTokens(3)).toBe(12_288);
});

test("tools that llama.cpp's template would drop are described in the prompt", async () => {
  const { server, ask } = await startClient({ as: 'llama.cpp', plainTemplate: true });
  server.next('<tool_call>{"name": "search", "arguments": {}}</tool_call>');
  const { message } = await ask({
    tools: [{ name: 'search', description: 'Finds it.', input: z.object({}) }],
  });
  expect(server.requests[0]).toMatchObject({
    tools: [],
    system: expect.stringContaining('search: Finds it.'),
  });
  expect(message.toolCalls).toMatchObject([{ name: 'search' }]);
});

test('a model whose template has no thinking gets room for it only once it has run out', async () => {
  const { server, ask } = await startClient({ as: 'llama.cpp', plainTemplate: true });
  server.next({ text: '<think>Let me see', finishReason: 'length' });
  await ask();
  expect(server.requests.map(({ maxTokens }) => maxTokens > question.maxTokens)).toEqual([false, true]);
});

test("Ollama's context is taken as its default until the model is loaded", async () => {
  const { models, ask } = await startClient({
    as: 'ollama',
    contextTokens: 32_768,
    env: { TIER2_MODEL: 'local-model' },
  });
  expect(await models.contextTokens(2)).toBe(4096);
  await ask();
  await expect.poll(() => models.contextTokens(2)).toBe(32_768);
});

test('LLM_CONTEXT_TOKENS overrides the server', async () => {
  const { models } = await startClient({ as: 'compatible', env: { LLM_CONTEXT_TOKENS: '3000' } });
  expect(await models.contextTokens(1)).toBe(3000);
});

test.each([
  ['its only model', ['small'], {}, ['small', 'small', 'small']],
  ['its only chat model', ['nomic-embed-text', 'small'], {}, ['small', 'small', 'small']],
  ['the one tier that is set', ['small', 'big'], { TIER3_MODEL: 'big' }, ['big', 'big', 'big']],
  [
    'the nearest tier that is set',
    ['small', 'big'],
    { TIER1_MODEL: 'small', TIER3_MODEL: 'big' },
    ['small', 'big', 'big'],
  ],
  ['a default that it lists', [SONNET, 'small'], { TIER1_MODEL: 'small' }, ['small', SONNET, 'small']],
])('on another server, a tier left at its default takes %s', async (_, models, env, expected) => {
  const { server, ask } = await startClient({ as: 'compatible', models, env });
  for (const tier of [1, 2, 3]) await ask({ tier });
  expect(server.requests.map(({ model }) => model)).toEqual(expected);
});

test('among several models none is guessed', async () => {
  const { ask } = await startClient({ as: 'compatible', models: ['small', 'big'] });
  await expect(ask()).rejects.toThrow('set TIER2_MODEL to one of small, big');
});

test('the list is asked for again after a failure, and kept after a success', async () => {
  const list = vi.fn((response) =>
    sendJson(response, 200, { data: [7, { id: SONNET, context_length: 50_000 }] }),
  );
  list.mockImplementationOnce((response) => sendError(response, 503, 'Loading'));
  const { client, models, ask } = await startClient({ list });
  client.warmUp();
  expect(await models.contextTokens(2)).toBe(32_768);
  expect(await Promise.all([models.contextTokens(2), models.contextTokens(2)])).toEqual([50_000, 50_000]);
  await ask();
  expect(list).toHaveBeenCalledTimes(2);
});

test('a list that never comes holds up no call, which is reserved at a cautious price', async () => {
  const { server, ask, metered } = await startClient({
    list() {},
    timing: { listWaitMs: 10, listTimeoutMs: 600_000 },
  });
  await ask();
  expect(metered[0].ceilingUsd).toBeGreaterThan((server.requests[0].maxTokens * 25) / 1e6);
});

test('room for reasoning that overflows a context of unknown size is given back', async () => {
  const list = (response) => sendError(response, 404, 'Not Found');
  const { server, ask } = await startClient({
    as: 'compatible',
    list,
    contextTokens: 4096,
    env: { TIER2_MODEL: 'local-model' },
  });
  await ask();
  expect(server.requests.map(({ maxTokens }) => maxTokens < 4096)).toEqual([false, true]);
});
