import { expect, test } from 'vitest';
import { startClient } from '../../../test/stand-ins/model/client.ts';

const body = (status: number, json: object) => ({ status, raw: JSON.stringify(json) });
const naming = (code: string, fix: string) => ({ code, message: expect.stringContaining(fix) });

test.each([
  [{ status: 401 }, 'credentials', 'OPENROUTER_API_KEY'],
  [{ status: 402, error: 'This request requires more credits' }, 'credit', 'credit'],
  [{ status: 403, error: 'Key limit exceeded (total limit)' }, 'credit', "key's limit"],
  [{ raw: '{"error":{"code":402,"message":"Out of funds"}}' }, 'credit', 'credit'],
  [{ status: 400, error: 'a/b is not a valid model ID' }, 'unknown-model', 'TIER2_MODEL'],
  [{ status: 404, error: 'No endpoints found for a/b.' }, 'unknown-model', 'TIER2_MODEL'],
  [{ status: 404, error: 'No endpoints found matching your data policy' }, 'unknown-model', 'data policy'],
  [
    { status: 400, error: 'prompt is too long: 210000 tokens > 200000 maximum' },
    'context-overflow',
    'TIER2_MODEL',
  ],
  [{ status: 403, error: 'Your input was flagged' }, 'refused', 'reword'],
  [{ text: 'I', finishReason: 'content_filter' }, 'refused', 'reword'],
  [{ raw: '{"choices":[{"message":{"refusal":"No."},"finish_reason":"stop"}]}' }, 'refused', 'reword'],
  [{ status: 429, error: 'Rate limit exceeded: free-models-per-day' }, 'unavailable', 'paid model'],
  [
    body(400, {
      error: { message: 'Provider returned error', metadata: { raw: '{"error":{"message":"Odd."}}' } },
    }),
    'unavailable',
    'rejected the request (Odd)',
  ],
])('OpenRouter: %j is %s, with no retry', async (reply, code, fix) => {
  const { server, ask } = await startClient({ script: () => reply });
  await expect(ask()).rejects.toMatchObject(naming(code, fix));
  expect(server.requests).toHaveLength(1);
});

test.each([
  [
    'llama.cpp',
    body(400, {
      error: {
        message: 'request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it',
        type: 'exceed_context_size_error',
        n_ctx: 4096,
      },
    }),
    4096,
  ],
  [
    'llama.cpp, while writing',
    { text: 'So', fail: 'error', error: 'Context size has been exceeded.' },
    32_768,
  ],
  ['Ollama', body(400, { error: 'the input length exceeds the context length' }), 32_768],
  [
    'Ollama, hosted',
    body(400, { error: 'prompt too long; exceeded max context length by 12 tokens' }),
    32_768,
  ],
  [
    'vLLM',
    body(400, { object: 'error', message: "This model's maximum context length is 2048 tokens." }),
    2048,
  ],
  [
    'vLLM, newer',
    {
      status: 400,
      error: 'The decoder prompt (length 9000) is longer than the maximum model length of 8192.',
    },
    8192,
  ],
])('an overflow on %s is not retried, and teaches the size that it names', async (_, reply, size) => {
  const { server, ask, models } = await startClient({ as: 'compatible', script: () => reply });
  await expect(ask()).rejects.toMatchObject({ code: 'context-overflow' });
  expect(server.requests).toHaveLength(1);
  expect(await models.contextTokens(2)).toBe(size);
});

test.each([
  [
    { status: 404, error: 'model "qwen3" not found, try pulling it first' },
    'unknown-model',
    'one of local-model',
  ],
  [{ status: 404, raw: '404 page not found' }, 'unavailable', 'ends in /v1'],
  [{ raw: '<html>', headers: { 'content-type': 'text/html' } }, 'unavailable', 'check LLM_BASE_URL'],
])('a local server: %j names the fix', async (reply, code, fix) => {
  const { ask } = await startClient({ as: 'compatible', script: () => reply });
  await expect(ask()).rejects.toMatchObject(naming(code, fix));
});

test('a key that the server echoes is in no part of the error', async () => {
  const { server, ask } = await startClient();
  server.next({ status: 400, error: `Bad header: Bearer ${server.env.OPENROUTER_API_KEY}` });
  const error = await ask().catch((thrown) => thrown);
  expect(error.message).toBe('OpenRouter rejected the request (Bad header: Bearer [secret])');
  expect(error.cause).toBeUndefined();
});

test('a key pasted with typographic quotes is blamed, not the network', async () => {
  const { ask } = await startClient({ env: { OPENROUTER_API_KEY: '“sk-or-v1-key”' } });
  await expect(ask()).rejects.toMatchObject(naming('credentials', 'OPENROUTER_API_KEY holds a character'));
});
