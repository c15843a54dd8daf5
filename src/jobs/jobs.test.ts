import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { eq } from 'drizzle-orm';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openTestDatabase, silentLog, spawnScript } from '../../test/database.ts';
import type { Schedule } from '../core/feature.ts';
import { leases, outbox as outboxTable, scheduleRuns } from '../db/schema/jobs.ts';
import { users } from '../db/schema/users.ts';
import { exclusively } from './exclusive.ts';
import { takeLease } from './leases.ts';
import { createOutbox } from './outbox.ts';
import { startSchedules, tick } from './schedules.ts';
import { type Handler, startWorker } from './workers.ts';

let runtime;
let now = new Date();

beforeAll(async () => {
  const { db, queues, config, close } = await openTestDatabase();
  const env = { db, config, log: silentLog, clock: { now: () => now }, hasModel: false };
  runtime = { env, queues, outbox: createOutbox(env, queues), close };
});
afterAll(async () => {
  await runtime.outbox.close();
  await runtime.close();
});

const never = new AbortController().signal;

describe('the outbox', () => {
  function work(queue: string, handler: Handler) {
    const worker = startWorker(runtime, queue, { job: handler });
    onTestFinished(() => worker.close());
    return worker;
  }
  const jobIn = (queue: string, id = 'a') => ({ queue, name: 'job', payload: { id } });

  test('runs a job if, and only if, its transaction commits', async () => {
    const [queue, ran] = [randomUUID(), []];
    const worker = work(queue, async ({ id }) => ran.push(id) && 'done');
    const failing = runtime.outbox.commit(async (_, enqueue) => {
      await enqueue(jobIn(queue, 'rolled back'));
      throw new Error('No');
    });
    await expect(failing).rejects.toThrow('No');
    await runtime.outbox.commit((_, enqueue) => enqueue(jobIn(queue, 'committed')));
    await worker.settle(never);
    expect(ran).toEqual(['committed']);
  });

  test('runs a job that the queue never got, until it is done', async () => {
    const queue = randomUUID();
    await runtime.env.db.insert(outboxTable).values(jobIn(queue));
    const outcomes = [() => Promise.reject(new Error('Not now')), async () => 'busy', async () => 'done'];
    await work(queue, () => outcomes.shift()()).settle(never);
    expect(outcomes).toEqual([]);
  });

  test('leaves a job that was broken off to the next worker', async () => {
    const queue = randomUUID();
    let runs = 0;
    const first = work(queue, (_, stopping) => {
      runs++;
      return new Promise((_, reject) => stopping.addEventListener('abort', reject));
    });
    await runtime.outbox.commit((_, enqueue) => enqueue(jobIn(queue)));
    await expect.poll(() => runs).toBe(1);
    await first.close();
    await work(queue, async () => ++runs && 'done').settle(never);
    expect(runs).toBe(2);
  });
});

describe('a lease', () => {
  const change = (key: string, values: object) =>
    runtime.env.db.update(leases).set(values).where(eq(leases.key, key));

  test('has one holder at a time', async () => {
    const taken = await Promise.all(Array.from({ length: 5 }, () => takeLease(runtime.env, 'one')));
    const [lease, ...others] = taken.filter(Boolean);
    expect(others).toEqual([]);
    await lease.release();
    expect(await runtime.env.db.$count(leases, eq(leases.key, 'one'))).toBe(0);
  });

  test('passes on once it has run out, and its old holder can write no more', async () => {
    const old = await takeLease(runtime.env, 'expiring');
    const heir = await runtime.env.db.transaction(async (db) => {
      await db
        .update(leases)
        .set({ expiresAt: new Date(0) })
        .where(eq(leases.key, 'expiring'));
      return takeLease({ db, log: silentLog }, 'expiring');
    });
    await expect(old.confirm(runtime.env.db)).rejects.toThrow('Another worker has taken over');
    await old.release();
    await heir.confirm(runtime.env.db);
    await heir.release();
  });

  test('passes on at once when its holder on this machine has exited', async () => {
    const child = spawnScript('console.log(process.pid)');
    await child.exited;
    const old = await takeLease(runtime.env, 'orphaned');
    await change('orphaned', { holder: `${Number(child.output())}@elsewhere` });
    expect(await takeLease(runtime.env, 'orphaned')).toBeNull();
    await change('orphaned', { holder: `${Number(child.output())}@${hostname()}` });
    const heir = await takeLease(runtime.env, 'orphaned');
    expect(heir).not.toBeNull();
    await Promise.all([old.release(), heir.release()]);
  });

  test('keeps two workers apart, and a job that arrives meanwhile gets another look', async () => {
    let [looks, finish] = [0, () => {}];
    const held = new Promise<void>((resolve) => {
      finish = resolve;
    });
    const [here, there] = [0, 1].map(() =>
      exclusively(runtime.env, 'id', () => {
        looks++;
        return held;
      }),
    );
    const first = here({ id: 'x' }, never);
    await expect.poll(() => looks).toBe(1);
    expect([await there({ id: 'x' }, never), await here({ id: 'x' }, never)]).toEqual(['busy', 'done']);
    finish();
    await first;
    expect(looks).toBe(2);
  });
});

describe('a schedule', () => {
  async function runsOf(timeZone: string, at: string, instants: string[]) {
    const { db } = runtime.env;
    const [{ id }] = await db.insert(users).values({ timeZone }).returning();
    const schedules = [{ kind: randomUUID(), at, owner: 'user', run: async () => {} }];
    const claimedAt = [];
    for (const instant of instants) {
      now = new Date(instant);
      await Promise.all([tick({ ...runtime, schedules }), tick({ ...runtime, schedules })]);
      const runs = await db.$count(scheduleRuns, eq(scheduleRuns.userId, id));
      while (claimedAt.length < runs) claimedAt.push(instant);
    }
    await db.delete(users).where(eq(users.id, id));
    return claimedAt;
  }

  test.each([
    [
      '07:30 in Sydney',
      'Australia/Sydney',
      '07:30',
      ['01-09T20:29', '*01-09T20:30', '01-10T00:01', '*01-10T20:30'],
    ],
    ['02:15 on a day without one', 'Europe/Berlin', '02:15', ['03-29T00:59', '*03-29T01:00', '03-29T01:15']],
    ['02:15 on a day with two', 'Europe/Berlin', '02:15', ['10-25T00:14', '*10-25T00:15', '10-25T01:15']],
    ['07:30 after a week asleep', 'UTC', '07:30', ['*05-01T07:30', '*05-08T15:00', '05-08T15:01']],
  ])('for %s runs once each local day', async (_, timeZone, at, ticks) => {
    const instantOf = (time: string) => `2026-${time.replace('*', '')}Z`;
    const due = ticks.filter((time) => time.startsWith('*'));
    expect(await runsOf(timeZone, at, ticks.map(instantOf))).toEqual(due.map(instantOf));
  });

  test('left over from yesterday gives way to today’s', async () => {
    const ran: Date[] = [];
    const schedules: Schedule[] = [
      {
        kind: 'tidy',
        at: '00:00',
        owner: 'installation',
        run: async ({ clock }) => void ran.push(clock.now()),
      },
    ];
    now = new Date('2026-06-01T12:00Z');
    await tick({ ...runtime, schedules });
    now = new Date('2026-06-02T12:00Z');
    const running = startSchedules({ ...runtime, schedules });
    onTestFinished(running.close);
    await expect.poll(() => runtime.env.db.$count(scheduleRuns, eq(scheduleRuns.kind, 'tidy'))).toBe(2);
    await expect.poll(() => runtime.outbox.hasWork('schedules')).toBe(false);
    expect(ran).toEqual([now]);
  });
});
