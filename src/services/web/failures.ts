import { messageOf, UserError } from '../../core/errors.ts';

export class StatusError extends UserError {
  readonly status: number;
  readonly retryAfter: string | null;

  constructor(status: number, headers: { get(name: string): string | null }) {
    const challenged = headers.get('cf-mitigated') === 'challenge';
    super(`${challenged ? 'the site asks for a captcha' : meaningOf(status)} (HTTP ${status})`);
    this.status = status;
    this.retryAfter = headers.get('retry-after');
  }
}

function meaningOf(status: number): string {
  if (status === 401) return 'the site asks for a login';
  if (status === 402) return 'the page is behind a paywall';
  if (status === 403) return 'the site refuses access';
  if (status === 404 || status === 410) return 'the page was not found';
  if (status === 429) return 'the site has had too many requests';
  return status >= 500 ? 'the site is having trouble' : 'the site answered with an error';
}

const NETWORK_FAILURES: [code: RegExp, reason: string][] = [
  [/ENOTFOUND|EAI_AGAIN/, 'could not be found'],
  [/ECONNREFUSED/, 'refused the connection'],
  [/TIMEOUT|ETIMEDOUT/, 'did not answer in time'],
  [/UNREACH/, 'could not be reached'],
  [/ECONNRESET|EPIPE|UND_ERR_SOCKET|CONTENT_LENGTH_MISMATCH/, 'broke off the connection'],
  [/CERT|SSL|TLS|UNABLE_TO_VERIFY/, 'has no valid secure connection'],
  [/^Z_|^ERR__ERROR|^HPE_/, 'sent a damaged answer'],
];

/** fetch reports everything as "fetch failed"; what happened is in the cause. */
export function explainFailure(error: unknown, host: string): UserError {
  let cause = error;
  while (cause instanceof Error && !(cause instanceof UserError) && cause.cause) cause = cause.cause;
  if (cause instanceof UserError) return cause;
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : '';
  const known = NETWORK_FAILURES.find(([pattern]) => pattern.test(code))?.[1];
  // A message can quote the address, secrets and all.
  const detail = code || messageOf(cause).replace(/\S+:\/\/\S+/g, host);
  return new UserError(`${host} ${known ?? `could not be read (${detail})`}`);
}

export function tooLarge(maxBytes: number): UserError {
  return new UserError(`it is larger than the limit of ${maxBytes / 2 ** 20} MB`);
}
