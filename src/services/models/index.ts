import type { Config } from '../../core/config.ts';
import type { Log } from '../../core/log.ts';
import { type Meter, ModelError, type Models } from '../../core/model.ts';
import type { Timing } from './timing.ts';

export interface ModelClient {
  /** There is a model to chat with. Transcription may work without one. */
  readonly configured: boolean;
  /** The models as one payer sees them: every attempt is cleared with `meter` and reported to it. */
  metered(meter: Meter): Models;
  /** Starts loading the SDK and fetching context sizes and prices, so that the first turn need not wait. Never throws. */
  warmUp(): void;
  /** Calls under way, and any later ones, reject as `unavailable`. */
  close(): void;
}

/** For when the server doesn't say. */
const FALLBACK_CONTEXT_TOKENS = { openRouter: 32_768, other: 8192 };
const NO_TRANSCRIBER =
  'nothing is set up to transcribe speech; set OPENROUTER_API_KEY or TRANSCRIPTION_BASE_URL';

export function createModelClient(options: {
  config: Config;
  log: Log;
  timing?: Partial<Timing>;
}): ModelClient {
  const { config, log } = options;
  const configured = Boolean(config.LLM_BASE_URL ?? config.OPENROUTER_API_KEY);
  const running = new Set<AbortController>();
  const opened: { close(): void }[] = [];
  let closed: ModelError | undefined;

  /** The SDK is slow to load and most commands ask no model, so it is loaded on first use. */
  function onFirstUse<Part extends { close(): void }>(load: () => Promise<Part>): () => Promise<Part> {
    let opening: Promise<Part> | undefined;
    return () => {
      opening ??= load().then((part) => {
        opened.push(part);
        if (closed) part.close();
        return part;
      });
      return opening;
    };
  }
  const chat = onFirstUse(async () => {
    if (!configured) throw new ModelError('unconfigured', 'no model is set up');
    return (await import('./client.ts')).openClient(options);
  });
  const speech = onFirstUse(async () => {
    if (!configured && !config.TRANSCRIPTION_BASE_URL) throw new ModelError('unconfigured', NO_TRANSCRIBER);
    return (await import('./transcription.ts')).openTranscriber(options);
  });

  // `AbortSignal.any` with a signal that lives as long as the client would leak on Node 20.
  async function stoppable<Result>(
    given: AbortSignal | undefined,
    run: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    given?.throwIfAborted();
    if (closed) throw closed;
    const controller = new AbortController();
    const stop = () => controller.abort(given?.reason);
    given?.addEventListener('abort', stop);
    running.add(controller);
    try {
      return await run(controller.signal);
    } finally {
      running.delete(controller);
      given?.removeEventListener('abort', stop);
    }
  }

  return {
    configured,
    metered: (meter) => ({
      configured,
      async contextTokens(tier) {
        const client = configured ? await chat() : undefined;
        const fallback = FALLBACK_CONTEXT_TOKENS[client?.openRouter ? 'openRouter' : 'other'];
        return (await client?.contextTokens(tier)) ?? fallback;
      },
      canSee: async (tier) => configured && (await chat()).canSee(tier),
      stream: (request, onDelta) =>
        stoppable(request.signal, async (signal) =>
          (await chat()).stream(meter, { ...request, signal }, onDelta),
        ),
      structured: (request, schema) =>
        stoppable(request.signal, async (signal) =>
          (await chat()).structured(meter, { ...request, signal }, schema),
        ),
      transcribe: (audio, given) =>
        stoppable(given, async (signal) => (await speech()).transcribe(meter, audio, signal)),
    }),
    warmUp() {
      if (!configured) return;
      chat().then(
        (client) => client.ready(),
        (err) => log.error({ err }, 'The model client could not be loaded'),
      );
    },
    close() {
      closed = new ModelError('unavailable', 'codde is shutting down');
      for (const controller of running) controller.abort(closed);
      for (const part of opened) part.close();
    },
  };
}
