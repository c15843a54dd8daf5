import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Log } from '../../core/log.ts';
import type { Sender } from '../platform.ts';
import type { Api } from './api.ts';
import { reasonOf } from './failures.ts';
import { Recent } from './recent.ts';

const FRESH_MS = 60 * 60_000;
const FAILURE_REMEMBERED_MS = 60_000;
const PATIENCE_MS = 3000;

const infoSchema = z.object({
  user: z.object({
    name: z.string(),
    tz: z.string().nullish(),
    profile: z.object({ display_name: z.string().nullish(), real_name: z.string().nullish() }),
  }),
});

export type People = ReturnType<typeof createPeople>;

/** Events name people by id alone. */
export function createPeople(api: Api, log: Log) {
  const senders = new Recent<Sender>();
  const lookups = new Recent<{ done: Promise<void>; until: number }>();
  const known = (id: string): Sender => senders.get(id) ?? { id, name: id, roles: [] };

  async function lookUp(id: string): Promise<void> {
    try {
      const { name, tz, profile } = infoSchema.parse(await api.callIfSpare('users.info', { user: id })).user;
      const shown = profile.display_name || profile.real_name || name;
      senders.set(id, { id, name: shown, roles: [], timeZone: tz || undefined });
    } catch (error) {
      log.debug({ reason: reasonOf(error) }, 'Could not look up a Slack user');
      lookups.set(id, { done: Promise.resolve(), until: Date.now() + FAILURE_REMEMBERED_MS });
    }
  }

  return {
    /** Without a call. */
    known,

    /** Never rejects or waits long: where Slack does not tell, the id stands for the name. */
    async find(id: string): Promise<Sender> {
      if ((lookups.get(id)?.until ?? 0) < Date.now()) {
        const done = Promise.race([lookUp(id), sleep(PATIENCE_MS, undefined, { ref: false })]);
        lookups.set(id, { done, until: Date.now() + FRESH_MS });
      }
      if (!senders.has(id)) await lookups.get(id)?.done;
      return known(id);
    },
  };
}
