import { unlessAborted } from '../../core/abort.ts';
import type { Log } from '../../core/log.ts';
import type { Meter, ModelRequest } from '../../core/model.ts';
import { nothingReceived, type Received, runAttempt } from './attempt.ts';
import { type Catalogue, type Feature, settingOf } from './catalogue.ts';
import { costOf, priceOf, usageOf } from './cost.ts';
import { BrokenReply, diagnose, refusal } from './failures.ts';
import type { OutputFormat } from './json-schema.ts';
import { picturesOf } from './messages.ts';
import { buildBody } from './request-body.ts';
import type { Server } from './server.ts';
import { backOff, MAX_ATTEMPTS, type Timing } from './timing.ts';

export interface Client {
  server: Server;
  catalogue: Catalogue;
  timing: Timing;
  log: Log;
  /** OpenRouter does. Any other server is free until it reports a cost. */
  charges: boolean;
}

/** Turns what one attempt receives into the caller's result. */
export interface Reader<Result> {
  onContent(text: string): void;
  onReasoning(text: string): void;
  /** Undefined if the reply holds nothing for the caller. */
  finish(received: Received): Result | undefined;
  /** Takes back what the attempt has shown, and says whether that included words. */
  discard(): boolean;
}

export interface Call<Result> {
  request: ModelRequest & { signal: AbortSignal };
  format?: OutputFormat;
  startReading(): Reader<Result>;
}

/** What is refused for being one conversation's own, and says nothing of the model. */
const PASSING: Feature[] = ['reasoning_details', 'these_pictures'];

/** Makes metered attempts until one gives a whole reply. Dropping a feature that was refused counts as none. */
export async function callModel<Result>(client: Client, meter: Meter, call: Call<Result>): Promise<Result> {
  const { server, catalogue, timing, log } = client;
  const { request, format } = call;
  const { tier, purpose, signal } = request;
  const refused = new Set<Feature>();
  const withheld = new Set<Feature>();
  const setting = settingOf(tier);
  let underWay = request.underWay ?? false;
  let roomFactor = 1;
  let failures = 0;

  const hasPictures = request.messages.some((message) => picturesOf(message).length > 0);
  if (hasPictures && !(await unlessAborted(catalogue.canSee(tier), signal))) withheld.add('pictures');

  while (true) {
    const model = await unlessAborted(catalogue.modelFor(tier), signal);
    const without = new Set([...model.lacks, ...refused, ...withheld]);
    const body = buildBody({ request, format, model, openRouter: server.openRouter, without, roomFactor });
    const price = priceOf(model, body.inputTokens, client.charges);
    const ceilingUsd = costOf(price, body.inputTokens, body.outputLimit);
    const reader = call.startReading();
    const received = nothingReceived();

    const record = await meter({ model: model.id, tier, purpose, ceilingUsd, underWay });
    let result: Result | undefined;
    let cause: unknown;
    try {
      await runAttempt(server, timing, { ...reader, body, received, signal });
      if (received.refusal || received.finishReason === 'content_filter') throw refusal(setting);
      result = reader.finish(received);
      if (result === undefined) throw new BrokenReply('gave an empty reply');
    } catch (error) {
      cause = error;
    }
    const usage = usageOf(received, body, price);
    if (usage.costUsd > 0) client.charges = true;
    await record(usage, result === undefined ? 'failed' : 'ok').catch((err) =>
      log.error({ err, purpose, usage }, 'The cost of a model call could not be recorded'),
    );

    if (result !== undefined) {
      // Only success shows that the feature was the trouble.
      for (const feature of refused) if (!PASSING.includes(feature)) model.lacks.add(feature);
      if (model.provisional) catalogue.refresh();
      return result;
    }
    signal.throwIfAborted();
    const failure = diagnose(cause, { server, model, setting, uses: body.uses });
    if (!failure) throw cause;
    log.warn({ model: model.id, purpose, cause: failure.error.message }, 'A model call failed');
    if (failure.contextTokens) catalogue.learnContext(model.id, failure.contextTokens);
    if (failure.error.code === 'unknown-model' && !server.openRouter) catalogue.forget();

    // A context whose size was unknown may have overflowed only by the room that we added for reasoning.
    const free = (failure.contextTokens ?? 0) - body.inputTokens;
    const fitsWithLessRoom = !model.contextTokens && free >= request.maxTokens && free < body.outputLimit;
    const mayRetry = failure.transient || fitsWithLessRoom;
    const askedToWaitMs = failure.retryAfterMs ?? 0;
    if (failure.unsupported) refused.add(failure.unsupported);
    else if (!mayRetry || ++failures === MAX_ATTEMPTS || askedToWaitMs > timing.longestRetryAfterMs) {
      throw failure.error;
    }
    if (reader.discard()) underWay = true;
    if (received.finishReason === 'length') roomFactor *= 2;
    // Ollama has no `tool_choice`, so only taking the tools away gets an answer in words.
    if (request.forbidTools && received.finishReason) withheld.add('tools');
    if (failure.unsupported) continue;
    await backOff(timing, failures, askedToWaitMs, signal);
  }
}
