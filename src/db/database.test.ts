import { randomBytes } from 'node:crypto';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { asc, count, eq, sql } from 'drizzle-orm';
import { customType, integer, jsonb, numeric, pgTable, text, timestamp } from 'drizzle-orm/pg-core';
import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { openTestDatabase, redisUrl } from '../../test/database.ts';
import { one } from '../core/errors.ts';
import { selectRows } from './raw-sql.ts';

const samples = pgTable('samples', {
  id: integer().primaryKey(),
  someText: text(),
  tags: text().array(),
  data: jsonb(),
  at: timestamp({ withTimezone: true, precision: 3 }),
  cost: numeric({ precision: 14, scale: 8, mode: 'number' }),
  bytes: customType<{ data: Uint8Array }>({ dataType: () => 'bytea' })(),
});

let database: Awaited<ReturnType<typeof openTestDatabase>>;
let db: typeof database.db;
const ids = async () => (await db.select().from(samples).orderBy(asc(samples.id))).map((row) => row.id);

beforeAll(async () => {
  database = await openTestDatabase();
  db = database.db;
  await db.execute(sql`create table samples (id integer primary key, some_text text, tags text[], data jsonb,
    at timestamptz(3), cost numeric(14, 8), bytes bytea)`);
});
beforeEach(() => db.delete(samples).then(() => {}));
afterAll(() => database.close());

describe('values', () => {
  it('come back as they were stored', async () => {
    const awkward = ['', 'NULL', '"', '\\', '{', '}', ',', ' ', '\n', "'", '$1', '\uFEFF', '注意', '🙂', 'a'];
    const words = fc.array(fc.constantFrom(...awkward), { maxLength: 4 }).map((parts) => parts.join(''));
    const row = fc.record(
      {
        someText: words,
        tags: fc.array(words, { maxLength: 4 }),
        data: fc.oneof(fc.array(words), fc.record({ words, n: fc.integer() }, { noNullPrototype: true })),
        at: fc.date({ min: new Date(0), max: new Date('2200-01-01'), noInvalidDate: true }),
        cost: fc.nat().map((units) => units / 1e8),
        bytes: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      },
      { noNullPrototype: true },
    );
    const rows = fc.sample(row, { seed: 1, numRuns: 300 }).map((values, id) => ({ id, ...values }));
    await db.insert(samples).values(rows);
    expect(await db.select().from(samples).orderBy(asc(samples.id))).toStrictEqual(rows);
  });

  it('are real JSON to the database, and dates work in templates', async () => {
    const at = new Date('2026-03-04T07:30:00.123Z');
    await db.insert(samples).values({ id: 1, data: { key: 'value' }, at });
    const found = await db
      .select({ rows: count(), raw: sql`count(*)` })
      .from(samples)
      .where(sql`${samples.data}->>'key' = 'value' and ${samples.at} = ${at}`);
    expect(found).toEqual([{ rows: 1, raw: '1' }]);
  });

  it('have half an emoji replaced', async () => {
    const stored = await db.insert(samples).values({ id: 1, someText: 'a\ud83d b\ude42' }).returning();
    expect(one(stored).someText).toBe('a\uFFFD b\uFFFD');
  });

  it('may be a file of 64 MB', async () => {
    const bytes = randomBytes(64 * 1024 * 1024);
    await db.insert(samples).values({ id: 1, bytes });
    const stored = one(await db.select().from(samples));
    expect(bytes.equals(stored.bytes ?? Buffer.alloc(0))).toBe(true);
  });
});

describe('transactions', () => {
  it('lose no update, and take no outside write with them when they roll back', async () => {
    await db.insert(samples).values({ id: 0, cost: 0 });
    const increment = (shouldFail: boolean) =>
      db.transaction(async (tx) => {
        await tx.execute(sql`select pg_advisory_xact_lock(1)`);
        const { cost } = one(await tx.select().from(samples).where(eq(samples.id, 0)).for('update'));
        await yieldTurn();
        await tx
          .update(samples)
          .set({ cost: Number(cost) + 1 })
          .where(eq(samples.id, 0));
        await yieldTurn();
        if (shouldFail) throw new Error('changed my mind');
      });
    const callers = Array.from({ length: 40 }, (_, n) => [
      increment(n % 4 === 0),
      db.insert(samples).values({ id: n + 1 }),
    ]);
    await Promise.allSettled(callers.flat());
    expect(one(await db.select().from(samples).where(eq(samples.id, 0))).cost).toBe(30);
    expect(await ids()).toHaveLength(41);
  });

  it('nest, and report the code of a failure', async () => {
    await db.transaction(async (tx) => {
      await tx.insert(samples).values({ id: 1 });
      const clash = tx.transaction(async (inner) => {
        await inner.insert(samples).values({ id: 2 });
        await inner.insert(samples).values({ id: 1 });
      });
      await expect(clash).rejects.toMatchObject({ cause: { code: '23505' } });
      await tx.transaction((inner) => inner.insert(samples).values({ id: 3 }));
    });
    expect(await ids()).toEqual([1, 3]);
  });

  it('do not pass for committed when a failure inside was swallowed', async () => {
    const transaction = db.transaction(async (tx) => {
      await tx.insert(samples).values({ id: 1 });
      await tx.execute(sql`select 1 / 0`).catch(() => {});
    });
    await expect(transaction).rejects.toThrow();
    expect(await ids()).toEqual([]);
  });

  it('may start outside work that they do not await', async () => {
    let outside: Promise<unknown> | undefined;
    await db.transaction(async (tx) => {
      outside = db.insert(samples).values({ id: 2 }).execute();
      await tx.insert(samples).values({ id: 1 });
    });
    await outside;
    expect(await ids()).toEqual([1, 2]);
  });
});

describe('queues', () => {
  it('run a job once for its id, retry it, and wake a waiting worker', async () => {
    const attempts: unknown[] = [];
    const queue = database.queues.openQueue('retries');
    const worker = database.queues.openWorker(
      'retries',
      async (job) => {
        if (attempts.push(job.data) === 1) throw new Error('not yet');
      },
      { drainDelay: 600 },
    );
    onTestFinished(() => Promise.all([worker.close(), queue.close()]).then(() => {}));
    await worker.waitUntilReady();
    const options = { jobId: 'same', attempts: 2, backoff: 20 };
    await queue.add('greet', { to: '注意' }, options);
    await queue.add('greet', { to: 'nobody' }, options);
    await expect.poll(() => queue.getCompletedCount()).toBe(1);
    expect(attempts).toEqual([{ to: '注意' }, { to: '注意' }]);
  });

  it('leave us free to name a table like one of their own', async () => {
    await db.execute(sql`create table job as select 'ours' as owner`);
    const queue = database.queues.openQueue('names');
    onTestFinished(() => queue.close());
    await queue.add('greet', {}, { jobId: 'theirs' });
    expect((await queue.getJob('theirs'))?.name).toBe('greet');
    expect([...(await selectRows(db, sql`select * from job`))]).toEqual([{ owner: 'ours' }]);
  });

  it.runIf(redisUrl)('of two databases stay apart on one Redis', async () => {
    const other = await openTestDatabase();
    const queues = [database, other].map(({ queues }) => queues.openQueue('apart'));
    onTestFinished(() => Promise.all(queues.map((queue) => queue.close())).then(other.close));
    await queues[0]?.add('greet', {});
    expect(await Promise.all(queues.map((queue) => queue.getWaitingCount()))).toEqual([1, 0]);
  });
});
