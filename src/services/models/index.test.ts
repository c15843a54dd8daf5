import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { question, startClient } from '../../../test/stand-ins/model/client.ts';
import { pause } from '../../../test/stand-ins/model.ts';
import { parseConfig } from '../../core/config.ts';
import { createLog } from '../../core/log.ts';
import { createModelClient } from './index.ts';

const search = { name: 'search', description: 'Finds passages.', input: z.object({ query: z.string() }) };
const flavours = ['openrouter', 'compatible', 'llama.cpp', 'ollama'] as const;

describe.each(flavours)('on %s', (as) => {
  test('words are passed on before the next ones are sent', async () => {
    const { server, ask, shown } = await startClient({ as });
    const gate = pause();
    server.next({ reasoning: 'Probe the variance.', text: ['What', gate, ' grows?'] });
    const reply = ask();
    await expect.poll(() => shown()).toBe('What');
    gate.release();
    expect(await reply).toMatchObject({
      message: { text: 'What grows?' },
      reasoning: 'Probe the variance.',
      truncated: false,
    });
    expect([shown(), shown('reasoning')]).toEqual(['What grows?', 'Probe the variance.']);
  });

  test('tool calls go round, with their reasoning', async () => {
    const { server, ask } = await startClient({ as });
    const toolCalls = [
      { name: 'search', input: { query: 'softmax saturation' } },
      { name: 'search', input: '{"query": "brok' },
    ];
    server.next({ reasoning: 'Look it up first.', toolCalls }, 'Found it.');
    const { message } = await ask({ tools: [search] });
    expect(message.toolCalls.map((call) => call.arguments)).toEqual([
      '{"query":"softmax saturation"}',
      '{"query": "brok',
    ]);
    const results = message.toolCalls.map(({ id }) => ({ role: 'tool', toolCallId: id, text: 'p. 4' }));
    const reply = await ask({ tools: [search], messages: [...question.messages, message, ...results] });
    expect(reply.message.text).toBe('Found it.');
    expect('reasoning_details' in server.requests[1].body.messages[1]).toBe(as === 'openrouter');
  });

  test('structured output is named by its purpose', async () => {
    const { server, models } = await startClient({ as });
    server.next({ json: { title: 'Scaling', tags: null } });
    const schema = z.object({ title: z.string().max(80), tags: z.array(z.string()).max(5).default([]) });
    expect(await models.structured({ ...question, purpose: 'save concept' }, schema)).toEqual({
      title: 'Scaling',
      tags: [],
    });
    expect(server.requests.map((request) => request.schema)).toEqual(['save_concept']);
  });
});

test('with no key and no server, calls are refused', async () => {
  const meter = vi.fn();
  const models = createModelClient({ config: parseConfig({}), log: createLog('silent') }).metered(meter);
  expect(models.configured).toBe(false);
  await expect(models.stream(question)).rejects.toMatchObject({ code: 'unconfigured' });
  await expect(models.structured(question, z.object({}))).rejects.toMatchObject({ code: 'unconfigured' });
  expect(meter).not.toHaveBeenCalled();
});

test('keys meant for other services never reach LLM_BASE_URL', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
    vi.stubEnv(`OPENAI_${name}`, 'foreign');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Token: foreign');
  const { server, ask } = await startClient({
    as: 'compatible',
    env: { LLM_API_KEY: '', OPENROUTER_API_KEY: 'sk-or-foreign' },
  });
  await expect(ask()).rejects.toMatchObject({
    code: 'credentials',
    message: expect.stringContaining('LLM_API_KEY'),
  });
  expect(server.requests[0].headers.authorization).toBeUndefined();
  expect(JSON.stringify(server.requests[0].headers)).not.toContain('foreign');
});

test('closing ends the calls under way', async () => {
  const { server, client, ask, shown, metered } = await startClient();
  server.next({ text: ['Well', pause()] });
  const reply = ask();
  await expect.poll(() => shown()).toBe('Well');
  client.close();
  await expect(reply).rejects.toMatchObject({ code: 'unavailable' });
  await expect(ask()).rejects.toMatchObject({ code: 'unavailable' });
  expect(metered.map(({ outcome }) => outcome)).toEqual(['failed']);
});
