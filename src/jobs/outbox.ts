import type { Queue } from 'bullmq';
import { asc, eq } from 'drizzle-orm';
import type { Context, Enqueue, Environment, Transaction } from '../core/context.ts';
import type { Db } from '../core/db.ts';
import { messageOf, one } from '../core/errors.ts';
import type { QueueBackend } from '../db/database.ts';
import { outbox } from '../db/schema/jobs.ts';
import { users } from '../db/schema/users.ts';

export type Outbox = ReturnType<typeof createOutbox>;
type Row = typeof outbox.$inferSelect;

/** A job is a row, written with whatever calls for it and deleted once it is done. BullMQ only carries its id. */
export function createOutbox({ db, log }: Pick<Environment, 'db' | 'log'>, backend: QueueBackend) {
  const queues = new Map<string, Queue>();
  const relaying = new Set<Promise<void>>();

  function queueNamed(name: string): Queue {
    const queue =
      queues.get(name) ??
      backend.openQueue(name).on('error', (error) => log.warn({ reason: error.message }, 'The queue failed'));
    queues.set(name, queue);
    return queue;
  }

  /** An id that is in the queue already is not added again. What fails here is left to the sweep. */
  async function relay(rows: Row[]): Promise<void> {
    try {
      for (const { id, queue, name } of rows) {
        await queueNamed(queue).add(name, {}, { jobId: id, removeOnComplete: true, removeOnFail: true });
      }
    } catch (error) {
      log.warn({ reason: messageOf(error) }, 'Could not queue a job; it will be tried again');
    }
  }

  async function commit<Value>(work: (db: Db, enqueue: Enqueue) => Promise<Value>): Promise<Value> {
    const added = new Map<string, Row>();
    const value = await db.transaction((tx) =>
      work(tx, async (job) => {
        const key = JSON.stringify(job);
        if (!added.has(key)) added.set(key, one(await tx.insert(outbox).values(job).returning()));
      }),
    );
    const relayed = relay([...added.values()]).finally(() => relaying.delete(relayed));
    relaying.add(relayed);
    return value;
  }

  const unfinished = (queue: string) =>
    db.select().from(outbox).where(eq(outbox.queue, queue)).orderBy(asc(outbox.createdAt));

  return {
    commit,

    /** A transaction on one user's data. They take turns, which also rules out deadlocks between them. */
    transact<Value>(ctx: Context, work: (tx: Transaction) => Promise<Value>): Promise<Value> {
      return commit(async (tx, enqueue) => {
        const locked = await tx
          .select({ id: users.id })
          .from(users)
          .where(eq(users.id, ctx.userId))
          .for('no key update');
        // A job that is tried again finds its rows under their new user.
        if (locked.length === 0) throw new Error('The user has been joined with another meanwhile');
        return work({ ...ctx, db: tx, enqueue });
      });
    },

    async find(id: string): Promise<Row | undefined> {
      return (await db.select().from(outbox).where(eq(outbox.id, id)))[0];
    },

    async finish(id: string): Promise<void> {
      await db.delete(outbox).where(eq(outbox.id, id));
    },

    hasWork: async (queue: string) => (await unfinished(queue).limit(1)).length > 0,

    /** Queues whatever is unfinished, in case the queue has lost it or never got it. */
    sweep: async (queue: string) => relay(await unfinished(queue)),

    async close(): Promise<void> {
      await Promise.all(relaying);
      await Promise.all([...queues.values()].map((queue) => queue.close()));
    },
  };
}
