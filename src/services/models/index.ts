import type { Config } from '../../core/config.ts';
import type { Log } from '../../core/log.ts';
import { type Meter, ModelError, type ModelRequest, type Models } from '../../core/model.ts';
import type { OpenClient, StoppableRequest } from './client.ts';
import type { Timing } from './timing.ts';

export interface ModelClient {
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

export function createModelClient(options: {
  config: Config;
  log: Log;
  timing?: Partial<Timing>;
}): ModelClient {
  const { config, log } = options;
  if (!config.LLM_BASE_URL && !config.OPENROUTER_API_KEY) return unconfigured();

  const running = new Set<AbortController>();
  let closed: ModelError | undefined;
  let opening: Promise<OpenClient> | undefined;
  let opened: OpenClient | undefined;

  /** The SDK is slow to load and most commands ask no model, so it is loaded on first use. */
  function open(): Promise<OpenClient> {
    opening ??= import('./client.ts').then(({ openClient }) => {
      opened = openClient(options);
      if (closed) opened.close();
      return opened;
    });
    return opening;
  }

  // `AbortSignal.any` with a signal that lives as long as the client would leak on Node 20.
  async function stoppable<Result>(
    request: ModelRequest,
    run: (client: OpenClient, request: StoppableRequest) => Promise<Result>,
  ): Promise<Result> {
    request.signal?.throwIfAborted();
    if (closed) throw closed;
    const controller = new AbortController();
    const stop = () => controller.abort(request.signal?.reason);
    request.signal?.addEventListener('abort', stop);
    running.add(controller);
    try {
      return await run(await open(), { ...request, signal: controller.signal });
    } finally {
      running.delete(controller);
      request.signal?.removeEventListener('abort', stop);
    }
  }

  return {
    configured: true,
    metered: (meter) => ({
      configured: true,
      async contextTokens(tier) {
        const client = await open();
        const fallback = FALLBACK_CONTEXT_TOKENS[client.openRouter ? 'openRouter' : 'other'];
        return (await client.contextTokens(tier)) ?? fallback;
      },
      stream: (given, onDelta) =>
        stoppable(given, (client, request) => client.stream(meter, request, onDelta)),
      structured: (given, schema) =>
        stoppable(given, (client, request) => client.structured(meter, request, schema)),
    }),
    warmUp() {
      open().then(
        (client) => client.ready(),
        (err) => log.error({ err }, 'The model client could not be loaded'),
      );
    },
    close() {
      closed = new ModelError('unavailable', 'codde is shutting down');
      for (const controller of running) controller.abort(closed);
      opened?.close();
    },
  };
}

function unconfigured(): ModelClient {
  const reject = () => Promise.reject(new ModelError('unconfigured', 'no model is set up'));
  const models: Models = {
    configured: false,
    contextTokens: async () => FALLBACK_CONTEXT_TOKENS.other,
    stream: reject,
    structured: reject,
  };
  return { configured: false, metered: () => models, warmUp() {}, close() {} };
}
