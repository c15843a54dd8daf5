import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { dataPath } from '../../../test/data.ts';
import { question, startClient } from '../../../test/stand-ins/model/client.ts';

const read = (file: string) => readFileSync(dataPath('recorded', file), 'utf8');
const serve = (file: string, status = 200) =>
  startClient({
    as: file.startsWith('ollama') ? 'ollama' : 'openrouter',
    script: () => ({ status, raw: read(file) }),
  });

const LIST = 'openrouter/models-2026-08.json';
const berlin = { latitude: '52.5200', longitude: '13.4050' };

// `text` and `reasoning` are lengths. `usage` is input, cached, output and reasoning tokens, then dollars.
const REPLIES = {
  'ollama/completion-json-schema.json': { text: 40, has: 'Paris', reasoning: 508, usage: [136, 0, 15, 0, 0] },
  'ollama/stream-reasoning-tool-call-qwen3.sse': {
    calls: { weather: berlin },
    reasoning: 439,
    usage: [195, 0, 140, 0, 0],
  },
  'openrouter/completion-audio-input.json': { text: 72, has: 'shadows', usage: [175, 0, 14, 0, 0.0001925] },
  'openrouter/completion-cache-read.json': {
    text: 300,
    has: 'tradeoffs',
    usage: [3329, 3211, 53, 0, 0.00219855],
  },
  'openrouter/completion-cache-write.json': {
    text: 407,
    has: '# Architectural',
    truncated: true,
    usage: [3214, 0, 100, 0, 0.01355025],
  },
  'openrouter/completion-json-schema.json': { text: 24, has: 'John', usage: [181, 0, 12, 0, 0.000241] },
  'openrouter/completion-signature-gemini.json': {
    text: 5,
    has: 'ready',
    sealed: true,
    usage: [30, 0, 26, 25, 0.00024],
  },
  'openrouter/completion-tool-call-gemini.json': {
    calls: { insert_level_with_spaces: { level: { level_type: 'ground' } } },
    usage: [326, 0, 91, 0, 0.0003253],
  },
  'openrouter/stream-annotations-deepseek-chat.sse': {
    text: 90,
    has: '/pydantic-ai',
    usage: [2317, 0, 53, 0, 0.0076509169],
  },
  'openrouter/stream-parallel-tools-gpt-4o.sse': {
    calls: { lookup_harbor_label: {}, lookup_orchard_label: {} },
    usage: [157, 0, 45, 0, 0.0008425],
  },
  'openrouter/stream-reasoning-encrypted-o3.sse': {
    text: 446,
    has: 'I’m',
    sealed: true,
    usage: [9, 0, 104, 0, 0.00085],
  },
  'openrouter/stream-reasoning-parallel-tools-claude.sse': {
    calls: { alpha: { value: 'red' }, beta: { value: 'blue' } },
    reasoning: 379,
    sealed: true,
    usage: [695, 0, 191, 103, 0.00165],
  },
  'openrouter/stream-reasoning-signed-claude.sse': {
    text: 9,
    has: '2 + 2 = 4',
    reasoning: 51,
    sealed: true,
    usage: [43, 0, 36, 13, 0.000669],
  },
  'openrouter/stream-reasoning-tool-1-call.sse': {
    calls: { reasoning_weather: { city: 'Berlin' } },
    reasoning: 211,
    sealed: true,
    usage: [626, 0, 106, 54, 0.001156],
  },
  'openrouter/stream-reasoning-tool-2-answer.sse': {
    text: 95,
    has: '**15°C',
    usage: [754, 0, 28, 0, 0.000894],
  },
  'openrouter/stream-text-sonnet-4.6.sse': { text: 6, has: 'Hello!', usage: [254, 0, 5, 0, 0.000837] },
  'openrouter/stream-tool-1-call.sse': { calls: { weather: berlin }, usage: [633, 0, 75, 0, 0.001008] },
  'openrouter/stream-tool-2-answer.sse': {
    text: 186,
    has: '\n- **Temperature**',
    usage: [748, 0, 64, 0, 0.001068],
  },
  'openrouter/stream-tool-no-arguments.sse': {
    calls: { best_language_to_learn: {} },
    usage: [579, 0, 41, 0, 0.000784],
  },
};

// The HTTP status, the error's code, part of its message, and the number of attempts.
const FAILURES = {
  'openrouter/error-400-context-length.json': [400, 'context-overflow', 'too long', 1],
  'openrouter/error-400-unknown-embedding-model.json': [400, 'unknown-model', 'TIER2_MODEL', 1],
  'openrouter/error-400-unknown-model.json': [400, 'unknown-model', 'TIER2_MODEL', 1],
  'openrouter/error-401.json': [401, 'credentials', 'OPENROUTER_API_KEY', 1],
  'openrouter/error-429-upstream-free-model.json': [429, 'unavailable', 'too busy', 3],
  'openrouter/stream-error-midstream.sse': [200, 'unavailable', 'Token limit reached', 3],
  // These answer other endpoints, and must not pass for a chat reply.
  'openrouter/embeddings-3-small.json': [200, 'unavailable', 'broke off', 3],
  'openrouter/transcription.json': [200, 'unavailable', 'broke off', 3],
};

test('every recording is covered', () => {
  const files = ['ollama', 'openrouter'].flatMap((folder) =>
    readdirSync(dataPath('recorded', folder)).map((name) => `${folder}/${name}`),
  );
  expect([...Object.keys({ ...REPLIES, ...FAILURES }), LIST].sort()).toEqual(files.sort());
});

test.each(Object.entries(REPLIES))('%s', async (file, expected) => {
  const { text = 0, has = '', reasoning = 0, calls = {}, sealed, truncated = false } = expected;
  const { server, ask, shown, metered } = await serve(file);
  const { message, ...reply } = await ask();

  expect([message.text.length, reply.reasoning.length, reply.truncated]).toEqual([
    text,
    reasoning,
    truncated,
  ]);
  expect(message.text).toContain(has);
  expect([shown(), shown('reasoning')]).toEqual([message.text, reply.reasoning]);

  const toolCalls = message.toolCalls ?? [];
  expect(toolCalls.map((call) => [call.name, JSON.parse(call.arguments)])).toMatchObject(
    Object.entries(calls),
  );
  for (const { id } of toolCalls) expect(read(file)).toContain(`"${id}"`);

  const [inputTokens, cachedTokens, outputTokens, reasoningTokens, cost] = expected.usage;
  expect(metered.map(({ usage }) => usage)).toEqual([
    {
      inputTokens,
      cachedTokens,
      outputTokens,
      reasoningTokens,
      costUsd: expect.closeTo(cost, 10),
      estimated: false,
    },
  ]);

  expect(message.reasoningDetails?.length).toBe(sealed ? 1 : undefined);
  if (!sealed) return;
  const [block] = message.reasoningDetails;
  expect(block.signature ?? block.data).toBe(/"(?:signature|data)": ?"([^"]+)"/.exec(read(file))[1]);
  expect(block.text ?? '').toBe(reply.reasoning);

  const tools = toolCalls.map(({ name }) => ({ name, description: '', input: z.object({}) }));
  const results = toolCalls.map(({ id }) => ({ role: 'tool', toolCallId: id, text: 'Done.' }));
  await ask({ tools, messages: [...question.messages, message, ...results, ...question.messages] });
  expect(server.requests[1].body.messages[1].reasoning_details).toEqual([block]);
});

test.each(Object.entries(FAILURES))('%s', async (file, [status, code, clause, attempts]) => {
  const { server, ask } = await serve(file, status);
  await expect(ask()).rejects.toMatchObject({ code, message: expect.stringContaining(clause) });
  expect(server.requests).toHaveLength(attempts);
});

test.each([
  [
    'openrouter/completion-json-schema.json',
    z.object({ name: z.string(), age: z.int() }),
    { name: 'John', age: 30 },
  ],
  ['ollama/completion-json-schema.json', z.object({ city: z.string() }), { city: 'Paris' }],
])('%s as structured output', async (file, schema, expected) => {
  const { models } = await serve(file);
  expect(await models.structured(question, schema)).toEqual(expected);
});

test.each([
  ['deepseek/deepseek-v4-flash', 1_024_000, 0.13972],
  ['anthropic/claude-sonnet-4.6', 1_000_000, 15],
  ['anthropic/claude-sonnet-4.6:nitro', 1_000_000, 15],
  ['google/gemini-3.1-pro-preview', 1_048_576, 12],
  ['openrouter/free', 200_000, 0],
  ['openrouter/auto', 2_000_000, 25],
])('the model list gives the context and price of %s', async (id, contextTokens, dollarsPerMillion) => {
  const { server, models, ask, metered } = await startClient({
    models: [id],
    env: { TIER2_MODEL: id },
    list: (response) => response.writeHead(200, { 'content-type': 'application/json' }).end(read(LIST)),
  });
  expect(await models.contextTokens(2)).toBe(contextTokens);
  await ask();
  expect((metered[0].ceilingUsd / server.requests[0].maxTokens) * 1e6).toBeCloseTo(dollarsPerMillion, 1);
});

test('the model list says which models can see', async () => {
  const { models } = await startClient({
    list: (response) => response.writeHead(200, { 'content-type': 'application/json' }).end(read(LIST)),
  });
  expect([await models.canSee(1), await models.canSee(2), await models.canSee(3)]).toEqual([
    false,
    true,
    true,
  ]);
});

test('openrouter/transcription.json gives its words and cost', async () => {
  const { server, models, metered } = await startClient();
  server.hear({ raw: read('openrouter/transcription.json') });
  expect(await models.transcribe({ name: 'voice.ogg', bytes: Buffer.from('OggS\0') })).toMatch(/^Ruby .+\.$/);
  expect(metered[0].usage).toMatchObject({ inputTokens: 37, outputTokens: 12, costUsd: 0.00010625 });
});
