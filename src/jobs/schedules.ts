import { eq } from 'drizzle-orm';
import { schedule as everyMatch } from 'node-cron';
import { localDate, localTime } from '../core/clock.ts';
import { messageOf } from '../core/errors.ts';
import type { Schedule } from '../core/feature.ts';
import { scheduleRuns } from '../db/schema/jobs.ts';
import { users } from '../db/schema/users.ts';
import type { Runtime } from './runtime.ts';
import { startWorker } from './workers.ts';

export const SCHEDULE_QUEUE = 'schedules';
const SCHEDULE_JOB = 'schedule';
const INSTALLATION = { id: null, timeZone: null };

interface Scheduling extends Pick<Runtime, 'env' | 'outbox' | 'queues'> {
  schedules: Schedule[];
}

/** Queues what is due. The day's unique row lets it run once, whatever the clocks and however many processes ask. */
export async function tick({ env, outbox, schedules }: Scheduling): Promise<void> {
  const now = env.clock.now();
  const everyone = await env.db.select({ id: users.id, timeZone: users.timeZone }).from(users);
  for (const schedule of schedules) {
    for (const { id: userId, timeZone } of schedule.owner === 'user' ? everyone : [INSTALLATION]) {
      if (localTime(now, timeZone) < schedule.at || (await schedule.isNeeded?.(env, userId)) === false)
        continue;
      await outbox.commit(async (db, enqueue) => {
        const [run] = await db
          .insert(scheduleRuns)
          .values({ userId, kind: schedule.kind, localDate: localDate(now, timeZone) })
          .onConflictDoNothing()
          .returning({ id: scheduleRuns.id });
        if (run) await enqueue({ queue: SCHEDULE_QUEUE, name: SCHEDULE_JOB, payload: { runId: run.id } });
      });
    }
  }
}

async function runScheduled({ env, schedules }: Scheduling, runId: string): Promise<void> {
  const [claimed] = await env.db
    .select({ run: scheduleRuns, timeZone: users.timeZone })
    .from(scheduleRuns)
    .leftJoin(users, eq(users.id, scheduleRuns.userId))
    .where(eq(scheduleRuns.id, runId));
  // A run that is left over from an earlier day gives way to today's.
  if (claimed?.run.localDate !== localDate(env.clock.now(), claimed?.timeZone)) return;
  await schedules.find(({ kind }) => kind === claimed.run.kind)?.run(env, claimed.run.userId);
}

/** Ticks now and then once a minute, and runs what comes due. */
export function startSchedules(scheduling: Scheduling) {
  const { env } = scheduling;
  const worker = startWorker(scheduling, SCHEDULE_QUEUE, {
    async [SCHEDULE_JOB]({ runId = '' }) {
      await runScheduled(scheduling, runId);
      return 'done';
    },
  });
  const tickOnce = () =>
    tick(scheduling).catch((error) =>
      env.log.warn({ reason: messageOf(error) }, 'Could not check the schedules'),
    );
  let ticking = tickOnce();
  const tickAgain = () => {
    ticking = ticking.then(tickOnce);
  };
  // A minute that was missed, as when the machine slept, is made up for by the next.
  const cron = everyMatch('* * * * *', tickAgain, { suppressMissedWarning: true });

  return {
    async close(): Promise<void> {
      await cron.destroy();
      await ticking;
      await worker.close();
    },
  };
}
