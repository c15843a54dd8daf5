import { APIError } from 'openai';
import { Stream } from 'openai/streaming';
import {
  addReasoningDetail,
  addToolFragment,
  chunkSchema,
  type DraftCall,
  type ReportedUsage,
  reasoningOf,
  storablePieces,
} from './chunks.ts';
import { BrokenReply, isDisconnect } from './failures.ts';
import type { RequestBody } from './request-body.ts';
import type { Server } from './server.ts';
import type { Timing } from './timing.ts';

/** All that one attempt has received. It is filled in place, so that a failed attempt can be costed too. */
export interface Received {
  /** The request went out and was not refused outright, so the server may charge for it. */
  billable: boolean;
  content: string;
  reasoning: string;
  refusal: string;
  reasoningDetails: Record<string, unknown>[];
  toolCalls: DraftCall[];
  finishReason?: string;
  usage?: ReportedUsage;
}

export interface Attempt {
  body: RequestBody;
  received: Received;
  signal: AbortSignal;
  onContent(text: string): void;
  onReasoning(text: string): void;
}

/** No token is this long on average, so more than this means that the server ignores the limit. */
const RUNAWAY_CHARACTERS_PER_TOKEN = 16;

export function nothingReceived(): Received {
  return { billable: false, content: '', reasoning: '', refusal: '', reasoningDetails: [], toolCalls: [] };
}

/** Makes one request. Resolves only if the server said that the reply is finished. */
export async function runAttempt(server: Server, timing: Timing, attempt: Attempt): Promise<void> {
  const { body, received, signal } = attempt;
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  let watchdog = setTimeout(hangUp, timing.firstOutputMs);
  let characters = 0;
  const clean = { content: storablePieces(), reasoning: storablePieces() };
  signal.addEventListener('abort', hangUp);

  try {
    signal.throwIfAborted();
    received.billable = true;
    const response = await server.sdk
      .post('/chat/completions', { body: body.json, signal: connection.signal })
      .asResponse();
    for await (const chunk of await chunksOf(server, response)) {
      signal.throwIfAborted();
      const wasFinished = received.finishReason !== undefined;
      const added = absorb(chunk, attempt, clean);
      characters += added;
      if (characters > body.outputLimit * RUNAWAY_CHARACTERS_PER_TOKEN) {
        received.finishReason = 'length';
        break;
      }
      if (added === 0 && wasFinished === (received.finishReason !== undefined)) continue;
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, received.finishReason ? timing.usageMs : timing.idleMs);
    }
  } catch (error) {
    // Once the reply is finished, losing the connection loses only the usage figures.
    const harmless = connection.signal.aborted || (received.finishReason && isDisconnect(error));
    if (!harmless) {
      if (error instanceof APIError && characters === 0) received.billable = false;
      throw error;
    }
  } finally {
    clearTimeout(watchdog);
    signal.removeEventListener('abort', hangUp);
  }

  signal.throwIfAborted();
  if (received.finishReason) return;
  if (!connection.signal.aborted) throw new BrokenReply('broke off its reply');
  throw new BrokenReply(characters > 0 ? 'stalled in the middle of its reply' : 'did not answer in time');
}

/** A server may answer a streaming request with one JSON body: a whole completion, or an error with HTTP 200. */
async function chunksOf(server: Server, response: Response): Promise<AsyncIterable<unknown> | unknown[]> {
  const type = response.headers.get('content-type') ?? '';
  if (type.includes('text/html')) {
    await response.body?.cancel();
    throw new BrokenReply(`answered with a web page; check ${server.urlSetting}, which usually ends in /v1`);
  }
  if (type.includes('application/json')) return [await response.json()];
  return Stream.fromSSEResponse(response, new AbortController(), server.sdk);
}

/** Returns how many characters of output the chunk held. */
function absorb(
  json: unknown,
  { received, onContent, onReasoning }: Attempt,
  clean: Record<'content' | 'reasoning', (piece: string) => string>,
): number {
  const chunk = chunkSchema.parse(json);
  const choice = chunk.choices?.[0];
  if (chunk.usage) received.usage = chunk.usage;
  const error = chunk.error ?? choice?.error;
  if (error) throw new APIError(undefined, error, undefined, undefined);
  if (choice?.finish_reason === 'error') throw new BrokenReply('broke off its reply');
  if (choice?.finish_reason) received.finishReason ??= choice.finish_reason;

  const delta = choice?.delta ?? choice?.message;
  if (!delta) return 0;
  const reasoning = clean.reasoning(reasoningOf(delta));
  const content = clean.content(delta.content ?? '');
  let characters = reasoning.length + content.length + (delta.refusal?.length ?? 0);
  received.reasoning += reasoning;
  received.content += content;
  received.refusal += delta.refusal ?? '';
  for (const detail of delta.reasoning_details ?? []) {
    addReasoningDetail(received.reasoningDetails, detail);
    if (detail.data || detail.signature) characters += 1;
  }
  for (const fragment of delta.tool_calls ?? []) {
    addToolFragment(received.toolCalls, fragment);
    characters += `${fragment.function?.name ?? ''}${fragment.function?.arguments ?? ''}`.length;
  }
  if (reasoning) onReasoning(reasoning);
  if (content) onContent(content);
  return characters;
}
