import { sql } from 'drizzle-orm';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { appliedMigrations } from '../migrations.ts';
import { selectRows } from '../raw-sql.ts';
import { inPublic, listTables, type Table, useStandardText } from './catalogue.ts';
import { BATCH_BYTES, FORMAT, FORMAT_VERSION, type Header, type Row, type TableHeading } from './format.ts';

const MAX_BATCH_ROWS = 2000;

/** The lines of a backup, short of the trailer, in batches. `tx` must see one unchanging state. */
export async function* dump(tx: Db, now: Date): AsyncGenerator<(Header | TableHeading | Row)[]> {
  await useStandardText(tx);
  const sequences = await selectRows<{ name: string; value: string }>(
    tx,
    sql`select sequencename as name, last_value::text as value from pg_sequences
      where schemaname = 'public' and last_value is not null order by 1`,
  );
  yield [
    {
      format: FORMAT,
      version: FORMAT_VERSION,
      migration: one((await appliedMigrations(tx)).slice(-1)),
      takenAt: now.toISOString(),
      sequences: Object.fromEntries(sequences.map(({ name, value }) => [name, value])),
    },
  ];
  for (const table of await listTables(tx)) {
    yield [{ table: table.name, columns: table.columns.map((column) => column.name) }];
    yield* dumpRows(tx, table);
  }
}

async function* dumpRows(tx: Db, table: Table): AsyncGenerator<Row[]> {
  const batchRows = await chooseBatchRows(tx, table);
  const values = table.columns.map(
    ({ name }, index) => sql`${sql.identifier(name)}::text as ${sql.identifier(`c${index}`)}`,
  );
  await tx.execute(
    sql`declare backup_rows no scroll cursor for select ${sql.join(values, sql`, `)} from ${inPublic(table.name)}`,
  );
  for (;;) {
    const rows = await selectRows<Record<string, string | null>>(
      tx,
      sql.raw(`fetch ${batchRows} from backup_rows`),
    );
    yield rows.map((row) => Object.values(row));
    if (rows.length < batchRows) break;
  }
  await tx.execute(sql`close backup_rows`);
}

/** Goes by the widest row, since one upload can outweigh a whole table of messages. */
async function chooseBatchRows(tx: Db, table: Table): Promise<number> {
  const sizes = table.columns.map(
    ({ name, type }) =>
      sql`coalesce(octet_length(${sql.identifier(name)}${type === 'bytea' ? sql`` : sql`::text`}), 0)`,
  );
  const query = sql`select max(${sql.join(sizes, sql` + `)}) as widest from ${inPublic(table.name)}`;
  const { widest } = one(await selectRows<{ widest: number | null }>(tx, query));
  return Math.min(MAX_BATCH_ROWS, Math.ceil(BATCH_BYTES / (widest || 1)));
}
