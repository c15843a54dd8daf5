import type { Config } from '../../core/config.ts';
import type { Log } from '../../core/log.ts';
import { type Meter, ModelError, type ModelRequest, type Models } from '../../core/model.ts';
import { type Client, callModel } from './call.ts';
import { createCatalogue } from './catalogue.ts';
import { readReply } from './reply.ts';
import { connect } from './server.ts';
import { askStructured } from './structured.ts';
import { defaultTiming, type Timing } from './timing.ts';

export interface ModelClient {
  readonly configured: boolean;
  /** The models as one payer sees them: every attempt is cleared with `meter` and reported to it. */
  metered(meter: Meter): Models;
  /** Starts fetching context sizes and prices, so that the first turn need not wait. Never throws. */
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
  const server = connect(config);
  if (!server) return unconfigured();

  const timing = { ...defaultTiming(server.openRouter), ...options.timing };
  const catalogue = createCatalogue(server, config, timing, log);
  const client: Client = { server, catalogue, timing, log, charges: server.openRouter };
  const running = new Set<AbortController>();
  let closed: ModelError | undefined;

  // `AbortSignal.any` with a signal that lives as long as the client would leak on Node 20.
  async function stoppable<Result>(
    request: ModelRequest,
    run: (request: ModelRequest & { signal: AbortSignal }) => Promise<Result>,
  ): Promise<Result> {
    request.signal?.throwIfAborted();
    if (closed) throw closed;
    const controller = new AbortController();
    const stop = () => controller.abort(request.signal?.reason);
    request.signal?.addEventListener('abort', stop);
    running.add(controller);
    try {
      return await run({ ...request, signal: controller.signal });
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
        const { contextTokens } = await catalogue.modelFor(tier);
        return contextTokens ?? FALLBACK_CONTEXT_TOKENS[server.openRouter ? 'openRouter' : 'other'];
      },
      stream: (given, onDelta) =>
        stoppable(given, (request) =>
          callModel(client, meter, { request, startReading: () => readReply(request, onDelta) }),
        ),
      structured: (given, schema) =>
        stoppable(given, (request) => askStructured(client, meter, request, schema)),
    }),
    warmUp: () => void catalogue.ready(),
    close() {
      closed = new ModelError('unavailable', 'codde is shutting down');
      for (const controller of running) controller.abort(closed);
      server.close();
    },
  };
}

function unconfigured(): ModelClient {
  const reject = () =>
    Promise.reject(
      new ModelError('unconfigured', 'no model is set up; set OPENROUTER_API_KEY or LLM_BASE_URL'),
    );
  const models: Models = {
    configured: false,
    contextTokens: async () => FALLBACK_CONTEXT_TOKENS.other,
    stream: reject,
    structured: reject,
  };
  return { configured: false, metered: () => models, warmUp() {}, close() {} };
}
