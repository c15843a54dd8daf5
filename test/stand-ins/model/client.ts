import { expect, onTestFinished } from 'vitest';
import { parseConfig } from '../../../src/core/config.ts';
import { createLog } from '../../../src/core/log.ts';
import type { Meter, ModelDelta, ModelRequest, PlannedCall, Usage } from '../../../src/core/model.ts';
import { createModelClient } from '../../../src/services/models/index.ts';
import type { Timing } from '../../../src/services/models/timing.ts';
import { type ModelOptions, startModel } from '../model.ts';

interface Options extends ModelOptions {
  env?: Record<string, string>;
  timing?: Partial<Timing>;
  meter?: Meter;
}

export const question: ModelRequest = {
  tier: 2,
  purpose: 'dialogue',
  maxTokens: 500,
  messages: [{ role: 'user', text: 'Why scale the dot product?' }],
};

/** The real client on a stand-in, for one test, which fails if the client breaks one of the server's rules. */
export async function startClient(options: Options = {}) {
  const server = await startModel(options);
  const client = createModelClient({
    config: parseConfig({ ...server.env, ...options.env }),
    log: createLog('silent'),
    timing: { backOffMs: 1, listWaitMs: 20_000, usageMs: 20_000, ...options.timing },
  });
  onTestFinished(async () => {
    client.close();
    await server.close();
    expect(server.violations).toEqual([]);
  });

  const metered: (PlannedCall & { usage?: Usage; outcome?: string })[] = [];
  const keepAccounts: Meter = async (call) => {
    metered.push(call);
    return async (usage, outcome) => void Object.assign(call, { usage, outcome });
  };
  const models = client.metered(options.meter ?? keepAccounts);
  const deltas: ModelDelta[] = [];

  return {
    server,
    client,
    models,
    metered,
    deltas,
    ask: (request: Partial<ModelRequest> = {}) =>
      models.stream({ ...question, ...request }, (delta) => deltas.push(delta)),
    /** What a listener that obeys `reset` holds now. */
    shown: (type: 'text' | 'reasoning' = 'text') => replay(deltas, type),
  };
}

export function replay(deltas: ModelDelta[], type: 'text' | 'reasoning') {
  return deltas.reduce(
    (text, delta) => (delta.type === 'reset' ? '' : text + (delta.type === type ? delta.text : '')),
    '',
  );
}
