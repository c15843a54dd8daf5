import { createInterface } from 'node:readline/promises';
import { UserError } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import { NotEmptyError, restoreBackup, takeBackup } from '../db/backup/index.ts';
import { openDatabase } from '../db/database.ts';
import type { Session } from './session.ts';

export async function backup(session: Session, path?: string): Promise<void> {
  const { config, log } = session;
  const database = await openDatabase({ config, log, role: 'command' });
  const taken = await takeBackup(database, { home: config.CODDE_HOME, path, now: new Date() }).finally(
    database.close,
  );
  session.report(taken, `Backed up ${plural(taken.rows, 'row')} to ${taken.path}`);
}

async function confirms(question: string): Promise<boolean> {
  const input = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await input.question(`${question} [y/N] `).catch(() => '');
  input.close();
  return /^y(es)?$/i.test(answer.trim());
}

export async function restore(session: Session, path: string, replace = false): Promise<void> {
  const { config, log } = session;
  try {
    const restored = await restoreBackup({ config, log, path, replace, now: new Date() });
    const kept = restored.safetyBackup ? ` What was there before is in ${restored.safetyBackup}` : '';
    session.report(restored, `Restored ${plural(restored.rows, 'row')}.${kept}`);
  } catch (error) {
    if (!(error instanceof NotEmptyError)) throw error;
    if (process.stdin.isTTY && (await confirms(`${error.message} It is backed up first. Go on?`))) {
      return restore(session, path, true);
    }
    throw new UserError(`${error.message} Add --replace to go on; it is backed up first.`);
  }
}
