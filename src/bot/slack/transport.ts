import { type Logger, LogLevel, type webApi } from '@slack/bolt';
import { Agent, fetch } from 'undici';
import { requireSendable } from '../../core/check.ts';
import type { Config } from '../../core/config.ts';
import { UserError } from '../../core/errors.ts';

export const REQUEST_TIMEOUT_MS = 15_000;
/** Outlasts a model's thinking, so that the first words of a reply do not wait for a TLS handshake. */
const KEEP_ALIVE_MS = 30_000;

export const dispatcher = new Agent({ keepAliveTimeout: KEEP_ALIVE_MS });

export const TOKENS = {
  SLACK_BOT_TOKEN: {
    start: 'xoxb-',
    fix: 'Copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions at https://api.slack.com/apps into .env.',
  },
  SLACK_APP_TOKEN: {
    start: 'xapp-',
    fix: 'Generate an App-Level Token (xapp-…) with the scope connections:write under Basic Information at https://api.slack.com/apps, and put it in .env.',
  },
};

export function tokenOf(config: Config, name: keyof typeof TOKENS): string {
  const token = config[name];
  const { start, fix } = TOKENS[name];
  if (token) requireSendable(name, token);
  if (token?.startsWith(start)) return token;
  if (config.SLACK_BOT_TOKEN?.startsWith('xapp-') && config.SLACK_APP_TOKEN?.startsWith('xoxb-'))
    throw new UserError('SLACK_BOT_TOKEN and SLACK_APP_TOKEN are swapped. Exchange them in .env.');
  throw new UserError(`${name} ${token ? `does not start with ${start}` : 'is not set'}. ${fix}`);
}

const ignore = () => {};

/** The SDK's own lines hold messages and socket tickets. What matters in them comes back as errors. */
export const silence: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

export function clientOptions(config: Config): webApi.WebClientOptions {
  return {
    slackApiUrl: config.SLACK_API_URL,
    logger: silence,
    timeout: REQUEST_TIMEOUT_MS,
    // After a 5xx or a time-out the call may have taken effect, so only the caller can know whether to repeat it.
    retryConfig: { retries: 0 },
    // The SDK would pause every method for one method's limit.
    rejectRateLimitedCalls: true,
    fetch: (url, init) => fetch(url, { ...init, body: init?.body?.toString(), dispatcher }),
  };
}

/** Whether an address from a payload is Slack's own, or that of the server that stands in its place. */
export function isSlacks(address: string, config: Config): boolean {
  if (!URL.canParse(address)) return false;
  const { origin } = new URL(address);
  return origin === new URL(config.SLACK_API_URL).origin || /^https:\/\/([\w-]+\.)*slack\.com$/.test(origin);
}
