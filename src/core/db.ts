import type { PgDatabase, PgQueryResultHKT } from 'drizzle-orm/pg-core';

/** A connection or a transaction, on either driver. The drivers' raw `execute` results differ: use the builder. */
export type Db = PgDatabase<PgQueryResultHKT>;
