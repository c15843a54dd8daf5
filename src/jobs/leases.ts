import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { and, eq, lt, or, sql } from 'drizzle-orm';
import type { Environment } from '../core/context.ts';
import type { Db } from '../core/db.ts';
import { messageOf } from '../core/errors.ts';
import { leases } from '../db/schema/jobs.ts';

const RENEW_EVERY_MS = 2000;
/** By the database's clock, which all holders share. */
const now = sql`clock_timestamp()`;
const expiry = sql`clock_timestamp() + interval '8 seconds'`;

export interface Lease {
  /** Aborts when the lease turns out to have passed to another. */
  signal: AbortSignal;
  /** Throws if the lease is lost. In a transaction, nobody can take it before that ends. */
  confirm(db: Db): Promise<void>;
  /** Never rejects: a lease that cannot be given back runs out. */
  release(): Promise<void>;
}

function hasExited(holder: string): boolean {
  const [pid, host] = holder.split('@');
  if (host !== hostname()) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

async function claim(db: Db, key: string, token: string, fromToken?: string): Promise<boolean> {
  const mine = { token, holder: `${process.pid}@${hostname()}`, expiresAt: expiry };
  const isFree = or(lt(leases.expiresAt, now), fromToken ? eq(leases.token, fromToken) : undefined);
  const claimed = await db
    .insert(leases)
    .values({ key, ...mine })
    .onConflictDoUpdate({ target: leases.key, set: mine, setWhere: isFree })
    .returning({ key: leases.key });
  if (claimed.length > 0 || fromToken) return claimed.length > 0;
  const [held] = await db.select().from(leases).where(eq(leases.key, key));
  return held !== undefined && hasExited(held.holder) && claim(db, key, token, held.token);
}

/** Null while another holds it. It renews itself until it is released. */
export async function takeLease(
  { db, log }: Pick<Environment, 'db' | 'log'>,
  key: string,
): Promise<Lease | null> {
  const token = randomUUID();
  if (!(await claim(db, key, token))) return null;
  const isMine = and(eq(leases.key, key), eq(leases.token, token));
  const lost = new AbortController();
  const complain = (error: unknown) =>
    log.debug({ key, reason: messageOf(error) }, 'Could not update a lease');

  async function confirm(on: Db): Promise<void> {
    const renewed = await on
      .update(leases)
      .set({ expiresAt: expiry })
      .where(isMine)
      .returning({ key: leases.key });
    if (renewed.length === 0) lost.abort(new Error(`Another worker has taken over ${key}`));
    lost.signal.throwIfAborted();
  }

  const renewal = setInterval(() => confirm(db).catch(complain), RENEW_EVERY_MS).unref();
  return {
    signal: lost.signal,
    confirm,
    async release() {
      clearInterval(renewal);
      await db.delete(leases).where(isMine).catch(complain);
    },
  };
}
