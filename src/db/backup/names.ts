import { join } from 'node:path';

export type BackupKind = 'codde' | 'daily' | 'before-update' | 'before-restore';

export const backupFolder = (home: string) => join(home, 'backups');

/** Such as `daily-2026-03-04T073000.000Z.jsonl`. Names sort by time, and have no colon, which Windows forbids. */
export function backupName(kind: BackupKind, now: Date): string {
  return `${kind}-${now.toISOString().replaceAll(':', '')}.jsonl`;
}

/** The UTC date of a daily backup. Undefined for any other file. */
export const dayOfDailyBackup = (name: string) =>
  /^daily-(\d{4}-\d\d-\d\d)T\d{6}\.\d{3}Z\.jsonl$/.exec(name)?.[1];
