import { webApi } from '@slack/bolt';
import { z } from 'zod';
import type { Config } from '../../core/config.ts';
import type { Place } from '../platform.ts';
import { NoSlotError } from './failures.ts';
import { createPacer } from './pacer.ts';
import { openedSchema } from './payloads.ts';
import { placeAt } from './places.ts';
import { Recent } from './recent.ts';
import { clientOptions, tokenOf } from './transport.ts';

const MAX_RATE_LIMIT_WAITS = 5;

const identitySchema = z.object({
  url: z.url(),
  team: z.string(),
  team_id: z.string(),
  user: z.string(),
  user_id: z.string(),
});
export type Identity = z.output<typeof identitySchema>;

type Arguments = { channel?: string } & Record<string, unknown>;
export type Call = (method: string, args?: Arguments) => Promise<unknown>;
export type Api = ReturnType<typeof createApi>;

const shared = new WeakMap<Config, Api>();

/** The way in and the way out of one process share their pacing. */
export function apiFor(config: Config): Api {
  const api = shared.get(config) ?? createApi(config);
  shared.set(config, api);
  return api;
}

function createApi(config: Config) {
  const token = tokenOf(config, 'SLACK_BOT_TOKEN');
  const client = new webApi.WebClient(token, clientOptions(config));
  const pacer = createPacer();
  const directs = new Recent<string>();
  let identity: Identity | undefined;

  const attempt: Call = async (method, args = {}) => {
    await pacer.take(method, args.channel);
    try {
      return await client.apiCall(method, args);
    } catch (error) {
      if (!(error instanceof webApi.WebAPIRateLimitedError)) throw error;
      pacer.close(method, args.channel, error.retryAfter * 1000);
      throw new NoSlotError(`${method} is rate limited`);
    }
  };

  /** Waits out rate limits. Nothing else is repeated. */
  const call: Call = async (method, args) => {
    for (let waits = 0; ; waits++) {
      try {
        return await attempt(method, args);
      } catch (error) {
        if (!(error instanceof NoSlotError) || waits === MAX_RATE_LIMIT_WAITS) throw error;
      }
    }
  };

  /** For what is worth nothing when late: it goes now, or rejects with a `NoSlotError`. */
  const callIfSpare: Call = async (method, args) => {
    if (!pacer.hasSpare(method, args?.channel)) throw new NoSlotError(`${method} has no slot to spare`);
    return attempt(method, args);
  };

  return {
    config,
    token,
    call,
    callIfSpare,
    untilSpare: pacer.untilSpare,

    async identify(): Promise<Identity> {
      identity ??= identitySchema.parse(await call('auth.test'));
      return identity;
    },
    workspaceUrl: () => identity?.url ?? 'https://slack.com/',

    async openDirect(userId: string): Promise<Place> {
      const id =
        directs.get(userId) ??
        openedSchema.parse(await call('conversations.open', { users: userId })).channel.id;
      directs.set(userId, id);
      return placeAt(id);
    },
  };
}
