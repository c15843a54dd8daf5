import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Flavour, PRICE } from './listing.ts';
import { countTokens, type SeenRequest } from './request.ts';

export interface Reply {
  /** A string streams word by word. A list streams as given, and waits at each `pause()` in it. */
  text?: string | (string | Pause)[];
  /** Cuts a string into pieces of this many characters instead. */
  chunkSize?: number;
  paceMs?: number;
  /** Sent as the text. */
  json?: unknown;
  reasoning?: string;
  /** An `input` that is a string is sent as it is, so may be broken JSON. */
  toolCalls?: { name: string; input?: unknown; id?: string }[];
  finishReason?: string;
  /** By default four characters are a token, at $2 and $10 a million. `false` reports nothing. */
  usage?: false | { inputTokens?: number; cachedTokens?: number; outputTokens?: number; costUsd?: number };
  /** In place of a finish: a clean end, a dropped connection, endless keep-alives, or an error chunk. */
  fail?: 'cut' | 'drop' | 'stall' | 'error';
  /** Refuses the request with this HTTP status. */
  status?: number;
  /** The message for `status` or for `fail: 'error'`. */
  error?: string;
  headers?: Record<string, string>;
  /** A whole body to send untouched, with `status` or 200. */
  raw?: string;
}

type Pause = ReturnType<typeof pause>;

interface Context {
  request: SeenRequest;
  flavour: Flavour;
  signedReasoning: Map<string, unknown[]>;
}

const KEEP_ALIVE = ': OPENROUTER PROCESSING\n\n';

/** A point in a reply's text where the stream waits. Once released, it holds up no later stream. */
export function pause() {
  let arrive = () => {};
  let release = () => {};
  const reached = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const wait = () => {
    arrive();
    return released;
  };
  return { reached, release, wait };
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, code: number, message: string, headers = {}) {
  sendJson(response, code, { error: { code, message } }, headers);
}

export async function sendReply(response: ServerResponse, reply: Reply, context: Context) {
  const { request, flavour } = context;
  if (reply.raw !== undefined) {
    const type = /^\s*[{[]/.test(reply.raw) ? 'application/json' : 'text/event-stream';
    response.writeHead(reply.status ?? 200, { 'content-type': type, ...reply.headers }).end(reply.raw);
    return;
  }
  const error = reply.error ?? 'Provider returned error';
  if (reply.status) return sendError(response, reply.status, error, reply.headers);

  const write = (line: string) => void (response.destroyed || response.write(line));
  const send = (fields: object) =>
    write(
      `data: ${JSON.stringify({ object: 'chat.completion.chunk', model: request.model, ...fields })}\n\n`,
    );
  const sendDelta = (delta: object, finish_reason: string | null = null) =>
    send({ choices: [{ index: 0, delta, finish_reason }] });

  response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
  if (flavour === 'openrouter') write(KEEP_ALIVE);
  sendDelta({ role: 'assistant', content: '' });
  for (const step of stepsOf(reply, context)) {
    if ('wait' in step) await step.wait();
    else sendDelta(step.delta);
    if (reply.paceMs) await sleep(reply.paceMs);
    if (response.destroyed) return;
  }

  if (reply.fail === 'stall') {
    const timer = setInterval(() => write(KEEP_ALIVE), 20).unref();
    response.on('close', () => clearInterval(timer));
  } else if (reply.fail === 'drop') response.write(KEEP_ALIVE, () => response.destroy());
  else if (reply.fail === 'cut') response.end();
  else {
    if (reply.fail === 'error') send({ error: { code: 502, message: error }, choices: [] });
    else {
      sendDelta({}, reply.finishReason ?? (reply.toolCalls?.length ? 'tool_calls' : 'stop'));
      const reports = flavour === 'openrouter' || request.body.stream_options?.include_usage;
      if (reports && reply.usage !== false) send({ choices: [], usage: usageOf(reply, context) });
    }
    response.end('data: [DONE]\n\n');
  }
}

function piecesOf({ text = '', json, chunkSize }: Reply) {
  const whole = json === undefined ? text : JSON.stringify(json);
  if (Array.isArray(whole)) return whole;
  return whole.match(chunkSize ? new RegExp(`.{1,${chunkSize}}`, 'gsu') : /\s*\S+|\s+/g) ?? [];
}

function* stepsOf(reply: Reply, { flavour, signedReasoning }: Context): Generator<Pause | { delta: object }> {
  const block = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 };
  const signature = flavour === 'openrouter' && reply.reasoning && randomUUID();
  for (const text of piecesOf({ text: reply.reasoning })) {
    if (signature) yield { delta: { reasoning: text, reasoning_details: [{ ...block, text }] } };
    else yield { delta: { [flavour === 'llama.cpp' ? 'reasoning_content' : 'reasoning']: text } };
  }
  if (signature) yield { delta: { reasoning_details: [{ ...block, signature }] } };

  for (const piece of piecesOf(reply))
    yield typeof piece === 'string' ? { delta: { content: piece } } : piece;

  for (const [index, { name, input = {}, id = `call_${randomUUID()}` }] of (
    reply.toolCalls ?? []
  ).entries()) {
    if (signature) signedReasoning.set(id, [{ ...block, text: reply.reasoning, signature }]);
    const opening = { index, id, type: 'function', function: { name, arguments: '' } };
    yield { delta: { content: null, tool_calls: [opening] } };
    const text = typeof input === 'string' ? input : JSON.stringify(input);
    for (const fragment of piecesOf({ text, chunkSize: 12 })) {
      yield { delta: { content: null, tool_calls: [{ index, function: { arguments: fragment } }] } };
    }
  }
}

function usageOf(reply: Reply, { request, flavour }: Context) {
  const reasoningTokens = countTokens(reply.reasoning ?? '');
  const words = piecesOf(reply).filter((piece) => typeof piece === 'string');
  const calls = reply.toolCalls ? JSON.stringify(reply.toolCalls) : '';
  const {
    inputTokens = request.promptTokens,
    cachedTokens = 0,
    outputTokens = reasoningTokens + countTokens(words.join('') + calls),
    costUsd = flavour === 'openrouter' ? inputTokens * PRICE.input + outputTokens * PRICE.output : undefined,
  } = reply.usage || {};
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: cachedTokens },
    completion_tokens_details: { reasoning_tokens: reasoningTokens },
    cost: costUsd,
  };
}
