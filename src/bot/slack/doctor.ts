import { readFileSync } from 'node:fs';
import { ZodError, z } from 'zod';
import {
  attempt,
  type Check,
  type Examine,
  failed,
  passed,
  requireSendable,
  type Verdict,
  warned,
} from '../../core/check.ts';
import type { Config } from '../../core/config.ts';
import { messageOf, UserError } from '../../core/errors.ts';

export const MANIFEST_FILE = new URL('../../../slack/manifest.json', import.meta.url);
const APPS_PAGE = 'https://api.slack.com/apps';

const TOKENS = {
  SLACK_BOT_TOKEN: {
    kind: 'a bot token (xoxb-)',
    prefix: 'xoxb-',
    fix: `Copy the Bot User OAuth Token from Install App at ${APPS_PAGE}`,
  },
  SLACK_APP_TOKEN: {
    kind: 'an app-level token (xapp-)',
    prefix: 'xapp-',
    fix: `Generate one with the scope connections:write under Basic Information at ${APPS_PAGE}`,
  },
};
const PASSING_ERRORS = /^(ratelimited|internal_error|fatal_error|service_unavailable|request_timeout)$/;

type Setting = keyof typeof TOKENS;

const manifestSchema = z.object({
  oauth_config: z.object({ scopes: z.object({ bot: z.array(z.string()) }) }),
});
const answerSchema = z.object({
  ok: z.boolean(),
  error: z.string().default(''),
  team: z.string().optional(),
  user: z.string().optional(),
  bot_id: z.string().optional(),
  response_metadata: z.object({ messages: z.array(z.string()).optional() }).optional(),
});

function tokenIn(config: Config, setting: Setting): string {
  const other = setting === 'SLACK_BOT_TOKEN' ? 'SLACK_APP_TOKEN' : 'SLACK_BOT_TOKEN';
  const { fix, prefix } = TOKENS[setting];
  const token = config[setting];
  if (!token) throw new UserError(`${setting} is missing, and Slack needs both tokens. ${fix}`);
  requireSendable(setting, token);
  if (!token.startsWith(TOKENS[other].prefix)) return token;
  throw new UserError(
    config[other]?.startsWith(prefix)
      ? `${setting} and ${other} are swapped. Exchange their values.`
      : `${setting} holds ${TOKENS[other].kind}, which belongs in ${other}. ${fix}`,
  );
}

async function call(config: Config, setting: Setting, method: string, signal: AbortSignal) {
  const headers = { authorization: `Bearer ${tokenIn(config, setting)}` };
  const response = await fetch(`${config.SLACK_API_URL}/${method}`, { method: 'POST', headers, signal });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const answer = answerSchema.parse(await response.json());
  if (answer.ok) return { ...answer, scopes: response.headers.get('x-oauth-scopes') };
  if (PASSING_ERRORS.test(answer.error))
    throw new UserError(`Slack could not check ${setting} (${answer.error}). Try again in a minute.`);
  throw new UserError(`Slack rejected ${setting} (${answer.error}). ${TOKENS[setting].fix}`);
}

function unreachable({ SLACK_API_URL }: Config, error: unknown): string {
  const isForeign = error instanceof ZodError || error instanceof SyntaxError;
  // The message of a failed fetch says nothing, or quotes the address with its password.
  const cause =
    error instanceof TypeError ? messageOf(error.cause ?? '') || 'no connection' : messageOf(error);
  const reason = isForeign ? 'the answer is not Slack’s' : cause;
  return `Cannot reach Slack at ${new URL(SLACK_API_URL).origin} (${reason}). Check the network and SLACK_API_URL.`;
}

function judgeScopes(granted: string | null): Verdict {
  if (granted === null) return warned('Slack did not say which scopes the bot has.');
  const { oauth_config } = manifestSchema.parse(JSON.parse(readFileSync(MANIFEST_FILE, 'utf8')));
  const missing = oauth_config.scopes.bot.filter((scope) => !granted.split(/[\s,]+/).includes(scope));
  return missing.length > 0
    ? failed(
        `The bot lacks ${missing.join(', ')}. Add that under OAuth & Permissions at ${APPS_PAGE}, then reinstall the app.`,
      )
    : passed('The bot has all that the manifest asks for.');
}

function examineBot(more: (scopes: string | null) => Check[]): Examine {
  const name = 'slack bot token';
  return (config, signal) =>
    attempt(
      name,
      signal,
      async () => {
        const { team, user, bot_id, scopes } = await call(config, 'SLACK_BOT_TOKEN', 'auth.test', signal);
        if (!bot_id) return failed(`SLACK_BOT_TOKEN is not a bot’s token. ${TOKENS.SLACK_BOT_TOKEN.fix}`);
        return [{ name, ...passed(`Valid, for @${user} in “${team}”.`) }, ...more(scopes)];
      },
      (error) => unreachable(config, error),
    );
}

/** A token is worth keeping even while it lacks a scope. */
export const examineBotToken = examineBot(() => []);

/** Asks for a socket's address but never connects, which would take events away from a running bot. */
export const examineAppToken: Examine = (config, signal) =>
  attempt(
    'slack app token',
    signal,
    async () => {
      const { response_metadata } = await call(config, 'SLACK_APP_TOKEN', 'apps.connections.open', signal);
      return response_metadata?.messages?.some((message) => /socket mode is not/i.test(message))
        ? failed(`Socket Mode is off, so no events arrive. Switch it on at ${APPS_PAGE}`)
        : passed('Valid for Socket Mode.');
    },
    (error) => unreachable(config, error),
  );

export const examine: Examine = async (config, signal) => {
  const withScopes = examineBot((scopes) => [{ name: 'slack scopes', ...judgeScopes(scopes) }]);
  return (await Promise.all([withScopes(config, signal), examineAppToken(config, signal)])).flat();
};
