import type { PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import type { Db } from '../../core/db.ts';
import { command, type Link, type Statement } from './link.ts';

/** Drizzle's PGlite driver needs only `query` and `transaction` of its client. */
export function drizzleOn(link: Link): Db {
  const client = {
    ...queriesOn(link),
    async transaction<Value>(work: (tx: ReturnType<typeof queriesOn>) => Promise<Value>): Promise<Value> {
      const session = await link.reserve();
      try {
        await session.run(command('begin'));
        const value = await work(queriesOn(session));
        const result = await session.run(command('commit'));
        if (result.command === 'ROLLBACK') {
          throw new Error('The transaction was rolled back, because one of its queries failed.');
        }
        return value;
      } finally {
        session.release();
      }
    },
  };
  return drizzle({ client: client as unknown as PGlite, casing: 'snake_case' });
}

function queriesOn(runner: Pick<Link, 'run'>) {
  return {
    async query(text: string, params: unknown[], { rowMode }: Pick<Statement, 'rowMode'>) {
      const { rows } = await runner.run({ text, params, client: 'drizzle', rowMode });
      for (const row of rows) restoreBuffers(row as Record<string, unknown>);
      return { rows };
    },
  };
}

/** Bytes leave a thread as plain arrays, and the `postgres` client gives Buffers. */
function restoreBuffers(row: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(row)) {
    if (value instanceof Uint8Array) row[key] = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  }
}
