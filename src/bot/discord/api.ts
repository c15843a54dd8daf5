import { setTimeout as sleep } from 'node:timers/promises';
import {
  DiscordAPIError,
  type RateLimitData,
  REST,
  type RESTOptions,
  Routes,
  SnowflakeUtil,
} from 'discord.js';
import { z } from 'zod';
import type { Config } from '../../core/config.ts';
import { UserError } from '../../core/errors.ts';
import { LIMITS } from './limits.ts';
import { type Message, messageSchema } from './payloads.ts';
import { makeRequest } from './transport.ts';

const REQUEST_TIMEOUT_MS = 15_000;
const MAX_RENAME_WAIT_MS = 2000;

export function tokenOf(config: Config): string {
  if (!config.DISCORD_TOKEN) throw new UserError('DISCORD_TOKEN is not set. Add the bot’s token to .env.');
  return config.DISCORD_TOKEN.replace(/^Bot\s+/i, '');
}

export function restOptions(config: Config): Partial<RESTOptions> {
  return {
    api: config.DISCORD_API_URL,
    makeRequest,
    timeout: REQUEST_TIMEOUT_MS,
    // After a 5xx or a time-out the call may have taken effect, so only the caller can know whether to repeat it.
    retries: 0,
    rejectOnRateLimit: isLongWaitToRename,
  };
}

export function createRest(config: Config): REST {
  return new REST(restOptions(config)).setToken(tokenOf(config));
}

/** A thread can be renamed about twice in ten minutes. Every other limit is waited out. */
function isLongWaitToRename({ method, route, retryAfter }: RateLimitData): boolean {
  return method.toUpperCase() === 'PATCH' && route === '/channels/:id' && retryAfter > MAX_RENAME_WAIT_MS;
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof DiscordAPIError && codes.includes(Number(error.code));
}

/** Discord understood the call and said no. A proxy's error page is not that, and neither is a rejected token. */
export function isRefusal(error: unknown): error is DiscordAPIError {
  return error instanceof DiscordAPIError && typeof error.code === 'number' && error.status !== 401;
}

/** Three tries, for a call that is safe to repeat. */
export async function insist<Result>(call: () => Promise<Result>): Promise<Result> {
  for (const pauseMs of [100, 400]) {
    try {
      return await call();
    } catch (error) {
      if (error instanceof DiscordAPIError) throw error;
      await sleep(pauseMs);
    }
  }
  return call();
}

/** The id just before everything made at `time` or later. */
export function idBefore(time: number): string {
  const id = ((BigInt(time) - SnowflakeUtil.epoch) << 22n) - 1n;
  return String(id > 0n ? id : 0n);
}

export function compareIds(a: string, b: string): number {
  return Number(BigInt(a) - BigInt(b));
}

/** The page of messages that follows `after`, or else the newest page. Oldest first. */
export async function readPage(rest: REST, channelId: string, after?: string): Promise<Message[]> {
  const query = new URLSearchParams({ limit: String(LIMITS.historyPage), ...(after && { after }) });
  const page = z.array(messageSchema).parse(await rest.get(Routes.channelMessages(channelId), { query }));
  return page.sort((a, b) => compareIds(a.id, b.id));
}

/** Every message after the cursor, oldest first. */
export async function* readHistory(cursor: string, pageAfter: (id: string) => Promise<Message[]>) {
  for (let after: string | undefined = cursor; after; ) {
    const page = await pageAfter(after);
    yield* page;
    after = page.length < LIMITS.historyPage ? undefined : page.at(-1)?.id;
  }
}
