import { attempt, type Examine, passed } from '../core/check.ts';
import { examineFolder } from './embedded/doctor.ts';
import { connectionError } from './server/connection-error.ts';

export const examine: Examine = async ({ CODDE_HOME, DATABASE_URL, REDIS_URL }, signal) => {
  const found = [examineFolder(CODDE_HOME, { holdsDatabase: !DATABASE_URL }, signal)];
  if (DATABASE_URL) {
    const { examineServer } = await import('./server/doctor.ts');
    found.push(examineServer(DATABASE_URL, signal));
  }
  if (REDIS_URL) {
    const { queuesOnRedis } = await import('./server/redis.ts');
    // It pings the server, and opens no queue until it is asked for one.
    const ping = () =>
      queuesOnRedis(REDIS_URL, '').then(() => passed(`Answers at ${new URL(REDIS_URL).host}.`));
    found.push(attempt('redis', signal, ping, (error) => connectionError('Redis', REDIS_URL, error).message));
  }
  return (await Promise.all(found)).flat();
};
