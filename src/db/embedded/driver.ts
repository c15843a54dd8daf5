import type { Log } from '../../core/log.ts';
import type { Driver, Role } from '../driver.ts';
import { openFolder } from './folder.ts';
import { command } from './link.ts';
import { queuesOnFolder } from './queues.ts';

export async function connectEmbedded(options: { home: string; log: Log; role: Role }): Promise<Driver> {
  const folder = openFolder(options);
  try {
    // Drizzle loads while the thread starts.
    const [, { drizzleOn }] = await Promise.all([folder.run(command('select 1')), import('./drizzle.ts')]);
    return {
      db: drizzleOn(folder),
      connectQueues: async () => queuesOnFolder(folder),
      isInUse: folder.hasLastingHolder,
      close: folder.close,
    };
  } catch (error) {
    await folder.close();
    throw error;
  }
}
