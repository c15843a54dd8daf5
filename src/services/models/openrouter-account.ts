import { z } from 'zod';
import { attempt, type Check, type Examine, failed, passed, type Verdict } from '../../core/check.ts';
import type { Config } from '../../core/config.ts';
import { UserError } from '../../core/errors.ts';
import { hasStatus, unreachable, withServer } from './probe.ts';
import type { Server } from './server.ts';

const KEYS_PAGE = 'https://openrouter.ai/settings/keys';
const ADD_CREDIT = 'Add some at https://openrouter.ai/settings/credits';
const FREE_MODEL = /[:/]free$/;

const keySchema = z.object({
  data: z.object({
    limit_remaining: z.number().nullish(),
    is_free_tier: z.boolean().nullish(),
    is_management_key: z.boolean().nullish(),
  }),
});
const creditsSchema = z.object({ data: z.object({ total_credits: z.number(), total_usage: z.number() }) });

type Key = z.output<typeof keySchema>['data'];

async function readKey(server: Server, signal: AbortSignal): Promise<Key> {
  const answer = await server.sdk.get('/key', { signal }).catch((error) => {
    if (hasStatus(error, 402)) throw new UserError(`The OpenRouter account has no credit. ${ADD_CREDIT}`);
    if (!hasStatus(error, 401, 403)) throw error;
    throw new UserError(`OpenRouter rejected ${server.keySetting}. Make a new key at ${KEYS_PAGE}`);
  });
  const { data } = keySchema.parse(answer);
  if (data.is_management_key) {
    throw new UserError(
      `${server.keySetting} is a management key, which cannot call models. Make an ordinary one at ${KEYS_PAGE}`,
    );
  }
  return data;
}

/** OpenRouter may refuse to tell an ordinary key, or answer it with two zeros whatever the account holds. */
async function readBalance(server: Server, signal: AbortSignal): Promise<number | undefined> {
  const answer = await server.sdk.get('/credits', { signal }).catch(() => undefined);
  const { total_credits = 0, total_usage = 0 } = creditsSchema.safeParse(answer).data?.data ?? {};
  return total_credits || total_usage ? total_credits - total_usage : undefined;
}

function judgeCredit(config: Config, key: Key, balance: number | undefined): Verdict {
  const limit = key.limit_remaining ?? undefined;
  const tiers = [config.TIER1_MODEL, config.TIER2_MODEL, config.TIER3_MODEL];
  // An overdrawn account is refused even the free models.
  if (balance !== undefined && balance < 0) return failed(`The account has no credit left. ${ADD_CREDIT}`);
  if (tiers.every((id) => FREE_MODEL.test(id))) return passed('Every tier is a free model.');
  if (limit !== undefined && limit <= 0)
    return failed(`The key has used up its credit limit. Raise the limit at ${KEYS_PAGE}`);
  if (balance === 0 || (balance === undefined && key.is_free_tier))
    return failed(`The account has no credit for paid models. ${ADD_CREDIT}`);
  if (balance !== undefined) return passed(`$${Math.min(balance, limit ?? balance).toFixed(2)} left.`);
  const allowed = limit === undefined ? 'has no limit' : `may spend $${limit.toFixed(2)} more`;
  return passed(`The key ${allowed}. OpenRouter does not tell it the account’s balance.`);
}

function examineWithKey(more: (config: Config, key: Key, balance?: number) => Check[]): Examine {
  return (config, signal) =>
    attempt(
      'model key',
      signal,
      () =>
        withServer(config, async (server) => {
          const [key, balance] = await Promise.all([readKey(server, signal), readBalance(server, signal)]);
          return [{ name: 'model key', ...passed('OpenRouter accepts it.') }, ...more(config, key, balance)];
        }),
      (error) => unreachable(config, error),
    );
}

/** A key is worth keeping even while its account is empty. */
export const examineKey = examineWithKey(() => []);

export const examineAccount = examineWithKey((config, key, balance) => [
  { name: 'model credit', ...judgeCredit(config, key, balance) },
]);
