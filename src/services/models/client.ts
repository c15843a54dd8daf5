import type { z } from 'zod';
import type { Config } from '../../core/config.ts';
import type { Log } from '../../core/log.ts';
import type { Meter, ModelDelta, ModelRequest, Tier } from '../../core/model.ts';
import { type Client, callModel } from './call.ts';
import { createCatalogue } from './catalogue.ts';
import { readReply } from './reply.ts';
import { connect } from './server.ts';
import { askStructured } from './structured.ts';
import { defaultTiming, type Timing } from './timing.ts';

export type StoppableRequest = ModelRequest & { signal: AbortSignal };

/** The part of the client that needs the SDK. */
export function openClient(options: { config: Config; log: Log; timing?: Partial<Timing> }) {
  const { config, log } = options;
  const server = connect(config);
  const timing = { ...defaultTiming(server.openRouter), ...options.timing };
  const catalogue = createCatalogue(server, config, timing, log);
  const client: Client = { server, catalogue, timing, log, charges: server.openRouter };

  return {
    openRouter: server.openRouter,
    ready: catalogue.ready,
    contextTokens: async (tier: Tier) => (await catalogue.modelFor(tier)).contextTokens,
    canSee: catalogue.canSee,
    stream: (meter: Meter, request: StoppableRequest, onDelta?: (delta: ModelDelta) => void) =>
      callModel(client, meter, { request, startReading: () => readReply(request, onDelta) }),
    structured: <Output>(meter: Meter, request: StoppableRequest, schema: z.ZodType<Output>) =>
      askStructured(client, meter, request, schema),
    close: server.close,
  };
}
