import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { question, startClient } from '../../../test/stand-ins/model/client.ts';
import { PRICE } from '../../../test/stand-ins/model/listing.ts';
import { pause } from '../../../test/stand-ins/model.ts';
import { ModelError } from '../../core/model.ts';

const tools = [{ name: 'search', description: 'Finds passages.', input: z.object({ query: z.string() }) }];
const event = (delta: object, finish_reason?: string) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;

describe.each(
  Object.entries({
    'ends with no finish reason': { text: 'Half a', fail: 'cut' },
    'says [DONE] with no finish reason': { raw: `${event({ content: 'Half a' })}data: [DONE]\n\n` },
    'loses its connection': { text: 'Half a', fail: 'drop' },
    'carries an error chunk': { text: 'Half a', fail: 'error' },
    'finishes with an error': { text: 'Half a', finishReason: 'error' },
    'is a JSON error with HTTP 200': { raw: '{"error":{"code":502,"message":"Upstream failed"}}' },
    'is garbled': { raw: `${event({ content: 'Half a' })}data: {"choi\n\n` },
    'is empty': { text: ' \n' },
    'is only thought': { text: '<think>Half a' },
    'is only broken markup': { text: '<tool_call>{"name":' },
    'is a 503': { status: 503 },
    'is a 429': { status: 429 },
  }),
)('a reply that %s', (_, broken) => {
  test('is taken back and asked for again', async () => {
    const { server, ask, shown, metered } = await startClient();
    server.next(broken, 'A whole reply.');
    expect((await ask()).message.text).toBe('A whole reply.');
    expect([shown(), shown('reasoning')]).toEqual(['A whole reply.', '']);
    expect(metered.map(({ outcome }) => outcome)).toEqual(['failed', 'ok']);
  });

  test('is given up after three attempts', async () => {
    const { server, ask } = await startClient({ script: () => broken });
    await expect(ask()).rejects.toMatchObject({ code: 'unavailable' });
    expect(server.requests).toHaveLength(3);
  });
});

describe('time', () => {
  test.each([
    ['Half a', { idleMs: 100 }, 'stalled in the middle'],
    ['', { firstOutputMs: 100 }, 'did not answer in time'],
  ])('keep-alives after %j do not keep a dead stream alive', async (text, timing, clause) => {
    const { ask, metered } = await startClient({ timing, script: () => ({ text, fail: 'stall' }) });
    await expect(ask()).rejects.toThrow(clause);
    expect(metered.map(({ usage }) => usage.estimated)).toEqual([true, true, true]);
  });

  test('a server that sends no headers is given up', async () => {
    const { ask } = await startClient({ timing: { firstOutputMs: 50 }, script: () => new Promise(() => {}) });
    await expect(ask()).rejects.toThrow('did not answer in time');
  });

  test('the wait for the first word is not held to the idle limit', async () => {
    const { server, ask } = await startClient({ timing: { idleMs: 1 } });
    const raw = event({ content: 'At last.' }, 'stop');
    server.script(() => new Promise((resolve) => setTimeout(resolve, 200, { raw })));
    expect((await ask()).message.text).toBe('At last.');
    expect(server.requests).toHaveLength(1);
  });

  test('Retry-After is waited out, unless it is long', async () => {
    const { server, ask } = await startClient();
    server.next(
      { status: 429, headers: { 'retry-after': '0.3' } },
      { status: 429, headers: { 'retry-after': '600' } },
    );
    const start = performance.now();
    await expect(ask()).rejects.toThrow('try again in 10 minutes');
    expect(performance.now() - start).toBeGreaterThan(290);
    expect(server.requests).toHaveLength(2);
  });

  test('a server that is down is named, and costs nothing', async () => {
    const { server, ask, metered } = await startClient({ as: 'compatible' });
    await server.close();
    await expect(ask()).rejects.toThrow('check that it is running at LLM_BASE_URL');
    expect(metered.map(({ usage }) => usage.inputTokens)).toEqual([0, 0, 0]);
  });
});

describe('aborting', () => {
  const reason = new Error('stopped');

  test.each([
    ['in the middle of a reply', (gate) => ({ text: ['Well', gate] })],
    ['before any header', (gate) => gate.wait()],
  ])('%s hangs up and records an estimate', async (_, reply) => {
    const gate = pause();
    const { server, ask, metered } = await startClient({ script: () => reply(gate) });
    const controller = new AbortController();
    const asked = ask({ signal: controller.signal });
    await gate.reached;
    controller.abort(reason);
    await expect(asked).rejects.toBe(reason);
    await expect.poll(() => server.requests[0].abandoned).toBe(true);
    expect(metered).toMatchObject([{ outcome: 'failed', usage: { estimated: true } }]);
    expect(metered[0].usage.costUsd).toBeGreaterThan(0);
  });

  test('between attempts makes no more', async () => {
    const { ask, metered } = await startClient({
      timing: { backOffMs: 600_000 },
      script: () => ({ status: 500 }),
    });
    const controller = new AbortController();
    const asked = ask({ signal: controller.signal });
    await expect.poll(() => metered[0]?.outcome).toBe('failed');
    controller.abort(reason);
    await expect(asked).rejects.toBe(reason);
    await expect(ask({ signal: controller.signal })).rejects.toBe(reason);
    expect(metered).toHaveLength(1);
  });
});

describe('the meter', () => {
  test('gets a ceiling that covers the longest reply, then what was reported', async () => {
    const { server, ask, metered } = await startClient();
    const usage = { inputTokens: 900, cachedTokens: 800, outputTokens: 40, costUsd: 0.0123 };
    server.next({ text: 'Why?', reasoning: 'x'.repeat(40), usage });
    await ask();
    expect(metered).toMatchObject([
      { model: 'anthropic/claude-sonnet-4.6', tier: 2, purpose: 'dialogue', underWay: false, outcome: 'ok' },
    ]);
    expect(metered[0].usage).toEqual({ ...usage, reasoningTokens: 10, estimated: false });
    const [{ promptTokens, maxTokens }] = server.requests;
    const worst = promptTokens * PRICE.input + maxTokens * PRICE.output;
    expect(metered[0].ceilingUsd).toBeGreaterThanOrEqual(worst);
    expect(metered[0].ceilingUsd).toBeLessThan(worst * 1.1);
  });

  test('is told that a retry finishes a reply only once words were shown', async () => {
    const { server, ask, metered } = await startClient();
    server.next({ status: 502 }, { text: 'Half a', fail: 'cut' });
    await ask();
    expect(metered.map(({ underWay, usage }) => [underWay, usage.costUsd > 0])).toEqual([
      [false, false],
      [false, true],
      [true, true],
    ]);
  });

  test('can refuse, and then nothing is sent', async () => {
    const spent = new ModelError('budget', "today's budget is spent");
    const { server, ask } = await startClient({ meter: () => Promise.reject(spent) });
    await expect(ask()).rejects.toBe(spent);
    expect(server.requests).toEqual([]);
  });

  test('does not lose the reply by failing to record it', async () => {
    const { ask } = await startClient({
      script: () => 'Kept.',
      meter: async () => vi.fn().mockRejectedValue('down'),
    });
    expect((await ask()).message.text).toBe('Kept.');
  });

  test("is told the outcome when the caller's listener throws", async () => {
    const { models, metered } = await startClient();
    const fault = new RangeError('listener');
    const listener = () => {
      throw fault;
    };
    await expect(models.stream(question, listener)).rejects.toBe(fault);
    expect(metered.map(({ outcome }) => outcome)).toEqual(['failed']);
  });

  test('finds another server free until it reports a cost', async () => {
    const { server, ask, metered } = await startClient({ as: 'compatible' });
    server.next(
      { text: 'a', usage: false },
      { text: 'b', usage: { costUsd: 0.5 } },
      { text: 'c', usage: { costUsd: 1 } },
    );
    for (let turn = 0; turn < 3; turn++) await ask();
    expect(metered.map(({ ceilingUsd, usage }) => [ceilingUsd > 0, usage.costUsd, usage.estimated])).toEqual([
      [false, 0, true],
      [false, 0.5, false],
      [true, 1, false],
    ]);
  });
});

describe('limits', () => {
  test('a model that thought until it had no room gets more, and one that spoke is marked as cut short', async () => {
    const { server, ask } = await startClient();
    server.next({ reasoning: 'Hm.', finishReason: 'length' }, { text: 'Because', finishReason: 'length' });
    expect(await ask()).toMatchObject({ message: { text: 'Because' }, truncated: true });
    expect(server.requests.map(({ maxTokens }) => maxTokens)).toEqual([500 + 4096, 500 + 8192]);
  });

  test('a server that ignores the token limit is cut off', async () => {
    const { ask } = await startClient({
      script: () => ({ text: 'again '.repeat(50_000), chunkSize: 6000, fail: 'stall' }),
    });
    const reply = await ask();
    expect(reply.truncated).toBe(true);
    expect(reply.message.text.length).toBeLessThan(100_000);
  });
});

describe('a server that lacks something', () => {
  test.each([
    [400, 'registry.ollama.ai/library/gemma3:4b does not support tools'],
    [500, 'tools param requires --jinja flag'],
    [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
    [404, 'No endpoints found that support tool use.'],
  ])('gets tools as text after %i %s', async (status, error) => {
    const { server, ask } = await startClient({ as: 'compatible' });
    server.next({ status, error }, '<tool_call>{"name": "search", "arguments": {"query": "q"}}</tool_call>');
    const { message } = await ask({ tools });
    expect(message.toolCalls).toMatchObject([{ name: 'search', arguments: '{"query":"q"}' }]);
    const result = { role: 'tool', toolCallId: message.toolCalls[0].id, text: 'On page 4.' };
    await ask({ tools, messages: [...question.messages, message, result] });
    expect(server.requests.map((request) => request.tools)).toEqual([['search'], [], []]);
    expect(server.requests[2].system).toContain('Finds passages.');
    expect(server.requests[2].lastUser).toContain('On page 4.');
  });

  test('loses the tools if it calls one when it was forbidden to', async () => {
    const { server, ask } = await startClient({ as: 'ollama' });
    server.script((request) =>
      request.tools.length > 0 ? { toolCalls: [{ name: 'search' }] } : 'In words.',
    );
    expect((await ask({ tools, forbidTools: true })).message).toEqual({
      role: 'assistant',
      text: 'In words.',
    });
    expect(server.requests.map((request) => request.toolsForbidden)).toEqual([true, false]);
  });

  test.each([
    ['stream_options', 'Unknown field: stream_options'],
    ['max_tokens', "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."],
  ])('is no longer sent %s', async (field, error) => {
    const { server, ask } = await startClient({ as: 'compatible' });
    server.next({ status: 400, error });
    await ask();
    await ask();
    expect(server.requests.map(({ body }) => field in body)).toEqual([true, false, false]);
    expect(server.requests[2].maxTokens).toBeGreaterThan(500);
  });

  test("is spared another model's signed reasoning, for that call alone", async () => {
    const { server, ask } = await startClient();
    const earlier = { role: 'assistant', text: 'Why?', reasoningDetails: [{ type: 'reasoning.encrypted' }] };
    const messages = [...question.messages, earlier, ...question.messages];
    server.next({ status: 400, error: 'Corrupted thought signature.' });
    await ask({ messages });
    await ask({ messages });
    expect(server.requests.map(({ body }) => 'reasoning_details' in body.messages[1])).toEqual([
      true,
      false,
      true,
    ]);
  });
});
