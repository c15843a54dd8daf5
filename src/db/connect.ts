import { mkdir } from 'node:fs/promises';
import type { Config } from '../core/config.ts';
import { messageOf, UserError } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { Driver, Role } from './driver.ts';

/** Loads only the driver in use, which keeps short commands short. */
export async function connect(config: Config, log: Log, role: Role): Promise<Driver> {
  await mkdir(config.CODDE_HOME, { recursive: true, mode: 0o700 }).catch((error) => {
    throw new UserError(`Set CODDE_HOME to a folder that you can write to: ${messageOf(error)}`);
  });
  if (config.DATABASE_URL) {
    const { connectServer } = await import('./server/driver.ts');
    return connectServer({ url: config.DATABASE_URL, redisUrl: config.REDIS_URL, log, role });
  }
  const { connectEmbedded } = await import('./embedded/driver.ts');
  return connectEmbedded({ home: config.CODDE_HOME, log, role });
}
