import { type Check, type Examine, failed } from '../../core/check.ts';
import { type Config, secretsOf } from '../../core/config.ts';
import { messageOf } from '../../core/errors.ts';
import { withoutSecrets } from '../../core/log.ts';
import { oneLine } from '../../core/text.ts';

export const CHECK_TIMEOUT_MS = 5000;

export interface Limits {
  stopping: AbortSignal;
  timeoutMs?: number;
}

/** Runs `work` with a signal that aborts when the time is up or the user leaves. */
export async function withDeadline<Value>(
  { stopping, timeoutMs = CHECK_TIMEOUT_MS }: Limits,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs);
  try {
    return await work(AbortSignal.any([stopping, deadline.signal]));
  } finally {
    clearTimeout(timer);
    deadline.abort();
  }
}

/** The findings, fit to print: a server's words may echo a secret or hold control characters. */
export async function examineSafely(name: string, examine: Examine, config: Config, limits: Limits) {
  const checks = await withDeadline(limits, (signal) => examine(config, signal)).catch((error): Check[] => [
    { name, ...failed(`The check itself failed: ${messageOf(error)}`) },
  ]);
  limits.stopping.throwIfAborted();
  const secrets = secretsOf(config);
  return checks.map((check) => ({
    ...check,
    detail: oneLine(withoutSecrets(check.detail, secrets).replace(/\p{Cc}/gu, ' ')),
  }));
}
