import { webApi } from '@slack/bolt';
import { ZodError } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { SurfaceError } from '../platform.ts';

export const BAD_TOKEN = ['invalid_auth', 'not_authed', 'token_revoked', 'token_expired', 'account_inactive'];
const PASSING = [
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
  'ratelimited',
  'rate_limited',
  'team_added_to_org',
  'update_failed',
  'streaming_state_conflict',
];
const MESSAGE_GONE = ['message_not_found', 'cant_update_message', 'edit_window_closed'];

/** A call that was not sent, or that Slack turned away unread, because its method has no slot to spare. */
export class NoSlotError extends Error {
  override name = 'NoSlotError';
}

/** Slack's name for what went wrong. The SDK puts a proxy's whole page in the same place. */
export function codeOf(error: unknown): string | undefined {
  const code = error instanceof webApi.WebAPIPlatformError ? error.data.error : undefined;
  return typeof code === 'string' && /^[a-z_0-9]+$/.test(code) ? code : undefined;
}

export const hasCode = (error: unknown, ...codes: string[]) => codes.includes(codeOf(error) ?? '');

/** Slack understood the call and said no. A rejected token is not that: a reply should outlast it. */
export function isRefusal(error: unknown): boolean {
  return codeOf(error) !== undefined && !hasCode(error, ...PASSING, ...BAD_TOKEN);
}

/** For `catch`: lets these refusals pass. */
export function allowing(...codes: string[]) {
  return (error: unknown): undefined => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

export function reasonOf(error: unknown): string {
  const isForeign = error instanceof ZodError || error instanceof webApi.WebAPIPlatformError;
  return codeOf(error) ?? (isForeign ? 'the answer is not Slack’s' : messageOf(error));
}

/** Runs a call to Slack, so that it can only reject with a `SurfaceError`. */
export async function asSurfaceCall<Result>(call: () => Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (error instanceof SurfaceError) throw error;
    if (!isRefusal(error)) throw new SurfaceError('unknown', `The call to Slack failed: ${reasonOf(error)}`);
    const code = hasCode(error, ...MESSAGE_GONE) ? 'message-gone' : 'refused';
    throw new SurfaceError(code, `Slack refused: ${reasonOf(error)}`);
  }
}
