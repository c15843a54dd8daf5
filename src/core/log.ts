import { destination, type Logger, pino } from 'pino';

export type Log = Logger;

export function withoutSecrets(text: string, secrets: readonly string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
}

/** Logs go to standard error, with every secret blanked wherever in the line it turns up. */
export function createLog(level: string, secrets: readonly string[] = []): Log {
  const streamWrite = (line: string) => withoutSecrets(line, secrets);
  return pino({ level, base: null, hooks: { streamWrite } }, destination({ fd: 2, sync: true }));
}
