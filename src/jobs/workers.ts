import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from 'bullmq';
import { createBell } from '../core/bell.ts';
import { messageOf } from '../core/errors.ts';
import { loadBullMq } from '../db/queues.ts';
import type { Runtime } from './runtime.ts';

/** May run more than once for one job. One that is `busy` or rejects runs again later, for as long as it takes. */
export type Handler = (payload: Record<string, string>, stopping: AbortSignal) => Promise<'done' | 'busy'>;

/** Jobs mostly wait on a model or a platform. The short lock is what brings a job back soon after a crash. */
const OPTIONS = { concurrency: 200, lockDuration: 8000, stalledInterval: 2000, maxStalledCount: 1000 };
const SWEEP_EVERY_MS = 30_000;
const BUSY_DELAY_MS = 500;
const RETRY_DELAY_MS = { first: 250, longest: 30_000 };

export type Worker = ReturnType<typeof startWorker>;

export function startWorker(
  { env: { log }, outbox, queues }: Pick<Runtime, 'env' | 'outbox' | 'queues'>,
  queue: string,
  handlers: Record<string, Handler>,
) {
  const running = new Set<AbortController>();
  const finished = createBell();
  let isClosed = false;

  /** Gives the time after which to run it again, or null once it is done. */
  async function attempt(job: Job, stopping: AbortSignal): Promise<number | null> {
    try {
      const row = await outbox.find(job.id ?? '');
      if (!row) return null;
      const handler = handlers[row.name];
      if (!handler) throw new Error('This release has no handler for it');
      if ((await handler(row.payload, stopping)) === 'busy') return BUSY_DELAY_MS;
      await outbox.finish(row.id);
      return null;
    } catch (error) {
      if (stopping.aborted) return 0;
      log.warn({ job: job.name, reason: messageOf(error) }, 'A job failed and will be tried again');
      return Math.min(RETRY_DELAY_MS.longest, RETRY_DELAY_MS.first * 2 ** (job.attemptsStarted - 1));
    }
  }

  async function process(job: Job, token?: string): Promise<void> {
    const stopping = new AbortController();
    running.add(stopping);
    const delayMs = await attempt(job, stopping.signal);
    running.delete(stopping);
    finished.ring();
    if (delayMs === null) return;
    await job.moveToDelayed(Date.now() + delayMs, token);
    throw new (loadBullMq().DelayedError)();
  }

  const complain = (error: unknown) => log.warn({ queue, reason: messageOf(error) }, 'The queue failed');
  const worker = queues.openWorker(queue, process, OPTIONS).on('error', complain);
  let sweeping = outbox.sweep(queue).catch(complain);
  const sweeper = setInterval(() => {
    sweeping = outbox.sweep(queue).catch(complain);
  }, SWEEP_EVERY_MS);

  return {
    /** Resolves once the queue has nothing unfinished. */
    async settle(unless: AbortSignal): Promise<void> {
      while (!isClosed && !unless.aborted && (await outbox.hasWork(queue))) await finished.wait(100);
    },

    /** Jobs get so long to finish. Those that don't are broken off, and go on when a worker next runs. */
    async close(graceMs = 0): Promise<void> {
      isClosed = true;
      clearInterval(sweeper);
      await sweeping;
      const closed = worker.close();
      await Promise.race([closed, sleep(graceMs, undefined, { ref: false })]);
      for (const job of running) job.abort(new Error('codde is stopping'));
      await closed;
    },
  };
}
