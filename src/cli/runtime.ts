import { systemClock } from '../core/clock.ts';
import { catalogOf, type Feature } from '../core/feature.ts';
import { takeDailyBackup } from '../db/backup/index.ts';
import { openDatabase } from '../db/database.ts';
import type { Role } from '../db/driver.ts';
import { concepts } from '../db/schema/concepts.ts';
import { tasks } from '../db/schema/tasks.ts';
import { features } from '../features/index.ts';
import { createOutbox } from '../jobs/outbox.ts';
import type { Runtime } from '../jobs/runtime.ts';
import { createModelClient } from '../services/models/index.ts';
import { createReader } from '../services/reading/index.ts';
import type { Session } from './session.ts';

const dailyBackup: Feature = {
  schedules: [
    {
      kind: 'backup',
      at: '00:00',
      owner: 'installation',
      // Backups of a database that was lost or emptied would push out the ones that could bring it back.
      isNeeded: async ({ db }) => (await db.$count(tasks)) + (await db.$count(concepts)) > 0,
      async run({ db, config, clock, log }) {
        log.info(
          await takeDailyBackup({ db }, { home: config.CODDE_HOME, now: clock.now() }),
          'Took the daily backup',
        );
      },
    },
  ],
};

export const catalog = catalogOf([...features, dailyBackup]);

/** Wires everything together for as long as `use` runs. */
export async function withRuntime(
  { config, log }: Pick<Session, 'config' | 'log'>,
  role: Role,
  use: (runtime: Runtime) => Promise<void>,
): Promise<void> {
  const database = await openDatabase({ config, log, role });
  const { db, queues } = database;
  const models = createModelClient({ config, log });
  const reader = createReader({ config, log });
  const env = { db, config, log, clock: systemClock, hasModel: models.configured };
  const outbox = createOutbox(env, queues);
  try {
    await use({ env, catalog, queues, outbox, models, reader });
  } finally {
    models.close();
    await Promise.all([reader.close(), outbox.close()]);
    await database.close();
  }
}
