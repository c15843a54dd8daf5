import { messageOf, UserError } from '../../core/errors.ts';

export const CONNECT_TIMEOUT_MS = 10_000;

const settings = { PostgreSQL: 'DATABASE_URL', Redis: 'REDIS_URL' };

/** One line with the cause and the fix. Of the address it shows only the host, never the password. */
export function connectionError(server: keyof typeof settings, url: string, error: unknown): UserError {
  const { host, pathname } = new URL(url);
  const setting = settings[server];
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  const reason = messageOf(error) || code;

  if (code === '28P01' || /^(WRONGPASS|NOAUTH)/.test(reason)) {
    return new UserError(`${server} at ${host} refused the user or password. Correct them in ${setting}.`);
  }
  if (code === '3D000') {
    const name = pathname.slice(1);
    return new UserError(`${server} at ${host} has no database "${name}". Create it, or correct ${setting}.`);
  }
  return new UserError(
    `Cannot connect to ${server} at ${host} (${reason}). Check that it is running and that ${setting} is right.`,
  );
}
