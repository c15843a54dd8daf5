export { NotEmptyError, restoreBackup } from './restore.ts';
export { takeBackup, takeDailyBackup } from './take.ts';
