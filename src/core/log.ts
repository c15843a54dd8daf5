import { destination, type Logger, pino } from 'pino';

export type Log = Logger;

/** Logs go to standard error, with every secret blanked wherever in the line it turns up. */
export function createLog(level: string, secrets: readonly string[] = []): Log {
  const blank = (line: string) => secrets.reduce((text, secret) => text.replaceAll(secret, '[secret]'), line);
  return pino({ level, base: null, hooks: { streamWrite: blank } }, destination({ fd: 2, sync: true }));
}
