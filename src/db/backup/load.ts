import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '../../core/db.ts';
import { selectRows } from '../raw-sql.ts';
import { inPublic, isOurs, listTables, type Table, useStandardText } from './catalogue.ts';
import { BATCH_BYTES, type Row, type TableHeading } from './format.ts';
import type { Entry } from './read.ts';

const MAX_BATCH_VALUES = 2000;

/** Drops all that migrations can have made. The schema itself stays, since it may have another owner. */
export async function dropEverything(tx: Db): Promise<void> {
  const inSchema = sql`'public'::regnamespace`;
  const drops = await selectRows<{ statement: string }>(
    tx,
    sql`
      select format('drop %s if exists %s cascade', object.type, object.identity) as statement
      from (
        select tableoid, oid from pg_class where relnamespace = ${inSchema} and relkind in ('r', 'v', 'm')
        union all select tableoid, oid from pg_class where relnamespace = ${inSchema} and relkind = 'S'
        union all select tableoid, oid from pg_proc where pronamespace = ${inSchema}
        union all select tableoid, oid from pg_type where typnamespace = ${inSchema} and typtype in ('e', 'd')
      ) as found (catalogue, id), pg_identify_object(found.catalogue, found.id, 0) as object
      where ${isOurs(sql`found.id`)}
      order by object.type = 'sequence'`,
  );
  for (const { statement } of drops) await tx.execute(sql.raw(statement));
}

/** Fills the tables, which must be those of the migration that the backup was taken at. */
export async function loadRows(tx: Db, entries: AsyncIterable<Entry>): Promise<void> {
  await useStandardText(tx);
  const tables = await listTables(tx);
  const resumeRules = await suspendRules(tx, tables);
  // A migration may have put rows in, and the backup has those too.
  for (const table of tables) await tx.execute(sql`delete from ${inPublic(table.name)}`);

  let batch: ReturnType<typeof startBatch> | undefined;
  for await (const entry of entries) {
    if ('row' in entry) {
      await batch?.add(entry.row);
    } else if ('heading' in entry) {
      await batch?.flush();
      batch = startBatch(tx, entry.heading, tables);
    } else {
      for (const [name, value] of Object.entries(entry.header.sequences)) {
        await tx.execute(sql`select setval(format('public.%I', ${name}::text), ${value}::bigint)`);
      }
    }
  }
  await batch?.flush();
  await resumeRules();
}

/** Without foreign keys, rows may come in any order; adding the keys again checks them all. Triggers ran long ago. */
async function suspendRules(tx: Db, tables: Table[]): Promise<() => Promise<void>> {
  const keys = await selectRows<{ owner: string; name: string; definition: string }>(
    tx,
    sql`
      select relname as owner, conname as name, pg_get_constraintdef(k.oid) as definition
      from pg_constraint k join pg_class c on c.oid = conrelid
      where contype = 'f' and connamespace = 'public'::regnamespace and ${isOurs(sql`c.oid`)}`,
  );
  const alter = (table: string, change: SQL) => tx.execute(sql`alter table ${inPublic(table)} ${change}`);

  for (const { owner, name } of keys) await alter(owner, sql`drop constraint ${sql.identifier(name)}`);
  for (const { name } of tables) await alter(name, sql`disable trigger user`);
  return async () => {
    for (const { name } of tables) await alter(name, sql`enable trigger user`);
    for (const { owner, name, definition } of keys) {
      await alter(owner, sql`add constraint ${sql.identifier(name)} ${sql.raw(definition)}`);
    }
  };
}

function startBatch(tx: Db, heading: TableHeading, tables: Table[]) {
  const table = tables.find(({ name }) => name === heading.table);
  // The types come from the catalogue, so no text from the file is ever run as SQL.
  const casts = heading.columns.map((name) => {
    const column = table?.columns.find((candidate) => candidate.name === name);
    if (!column) throw new Error(`its migration has no column ${heading.table}.${name}`);
    return sql.raw(`::text::${column.type}`);
  });
  const list = (parts: SQL[]) => sql`(${sql.join(parts, sql`, `)})`;
  const columns = list(heading.columns.map((name) => sql`${sql.identifier(name)}`));
  let tuples: SQL[] = [];
  let bytes = 0;

  async function flush(): Promise<void> {
    if (tuples.length === 0) return;
    const values = sql.join(tuples, sql`, `);
    tuples = [];
    bytes = 0;
    await tx.execute(
      sql`insert into ${inPublic(heading.table)} ${columns} overriding system value values ${values}`,
    );
  }

  async function add(row: Row): Promise<void> {
    tuples.push(list(row.map((value, index) => sql`${value}${casts[index]}`)));
    for (const value of row) bytes += value?.length ?? 0;
    if (bytes >= BATCH_BYTES || tuples.length * row.length >= MAX_BATCH_VALUES) await flush();
  }

  return { add, flush };
}
