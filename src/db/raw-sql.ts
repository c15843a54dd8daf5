import { DrizzleQueryError, type SQL } from 'drizzle-orm';
import type { Db } from '../core/db.ts';
import { messageOf } from '../core/errors.ts';

/** The rows of a hand-written query. One driver returns them bare, the other wrapped. */
export async function selectRows<Row>(db: Db, query: SQL): Promise<Row[]> {
  const result = (await db.execute(query)) as Row[] | { rows: Row[] };
  return Array.isArray(result) ? result : result.rows;
}

/** What the database said. Drizzle's own message is the query with all its values instead. */
export function reasonOf(error: unknown): string {
  return messageOf(error instanceof DrizzleQueryError ? error.cause : error);
}
