import type { Context, Environment, Preparation } from '../core/context.ts';
import type { Catalog } from '../core/feature.ts';
import type { Reader } from '../core/reading.ts';
import type { QueueBackend } from '../db/database.ts';
import { meterFor } from '../features/usage/index.ts';
import type { ModelClient } from '../services/models/index.ts';
import type { Outbox } from './outbox.ts';

/** What a process runs operations with. */
export interface Runtime {
  env: Environment;
  catalog: Catalog;
  queues: QueueBackend;
  outbox: Outbox;
  models: ModelClient;
  reader: Reader;
}

/** Its model calls count against the user's budget. */
export function preparationFor({ models, reader }: Runtime, ctx: Context, signal: AbortSignal): Preparation {
  return { ...ctx, models: models.metered(meterFor(ctx)), reader, signal };
}
