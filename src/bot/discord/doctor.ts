import {
  ApplicationFlags,
  DiscordAPIError,
  PermissionsBitField,
  REST,
  type RouteLike,
  Routes,
} from 'discord.js';
import { ZodError, z } from 'zod';
import { unlessAborted } from '../../core/abort.ts';
import {
  attempt,
  type Examine,
  failed,
  passed,
  requireSendable,
  type Verdict,
  warned,
} from '../../core/check.ts';
import type { Config } from '../../core/config.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { restOptions, tokenOf } from './api.ts';
import { inviteUrlOf, PERMISSIONS } from './application.ts';
import { BAD_TOKEN } from './gateway.ts';
import { identifiedSchema } from './payloads.ts';

const MESSAGE_CONTENT =
  ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;
/** An application's id, public key or client secret, which lie closer to hand in the portal. None has a dot. */
const NOT_A_TOKEN = /^(\d{17,20}|[\da-f]{64}|[\w-]{32})$/;

const applicationSchema = identifiedSchema.extend({
  name: z.string(),
  flags: z.number().optional(),
  interactions_endpoint_url: z.string().nullish(),
});
const serversSchema = z.array(z.object({ name: z.string(), permissions: z.string().regex(/^\d+$/) }));

type Application = z.output<typeof applicationSchema>;

const portalOf = ({ id }: Application) => `https://discord.com/developers/applications/${id}`;

function read(config: Config, route: RouteLike, signal: AbortSignal): Promise<unknown> {
  const rest = new REST({ ...restOptions(config), rejectOnRateLimit: () => true }).setToken(tokenOf(config));
  rest.clearHashSweeper();
  rest.clearHandlerSweeper();
  return unlessAborted(rest.get(route, { signal }), signal);
}

async function readApplication(config: Config, signal: AbortSignal): Promise<Application> {
  requireSendable('DISCORD_TOKEN', config.DISCORD_TOKEN);
  try {
    return applicationSchema.parse(await read(config, Routes.currentApplication(), signal));
  } catch (error) {
    if (!(error instanceof DiscordAPIError && error.status === 401)) throw error;
    const mix = NOT_A_TOKEN.test(tokenOf(config)) ? 'This is an id, a public key or a client secret. ' : '';
    throw new UserError(mix + BAD_TOKEN);
  }
}

function judgeIntent(application: Application): Verdict {
  if (application.flags === undefined) return warned('Discord did not say whether Message Content is on.');
  if (application.flags & MESSAGE_CONTENT) return passed('Message Content is on.');
  return failed(
    'The Message Content intent is off, so in servers the bot can read only messages that mention it. DMs work. ' +
      `Switch it on under Privileged Gateway Intents at ${portalOf(application)}/bot`,
  );
}

function judgeServers({ id }: Application, servers: z.output<typeof serversSchema>): Verdict {
  if (servers.length === 0)
    return failed(`The bot is in no server, so nobody can write to it. Add it to one: ${inviteUrlOf(id)}`);
  const gaps = servers.flatMap(({ name, permissions }) => {
    const missing = new PermissionsBitField(BigInt(permissions)).missing(PERMISSIONS);
    const names = missing.map((permission) => permission.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
    return names.length > 0 ? `In “${name}” the bot lacks ${names.join(', ')}.` : [];
  });
  return gaps.length > 0
    ? failed(`${gaps.join(' ')} Allow that for its role, or invite it again: ${inviteUrlOf(id)}`)
    : passed(`It has what it needs in ${plural(servers.length, 'server')}.`);
}

const reasonOf = (error: unknown) =>
  error instanceof ZodError ? 'the answer is not Discord’s' : messageOf(error) || 'no connection';

/** The application comes along if Discord accepts the token. */
export async function examineToken(config: Config, signal: AbortSignal) {
  const { origin } = new URL(config.DISCORD_API_URL);
  let application: Application | undefined;
  const checks = await attempt(
    'discord token',
    signal,
    async () => {
      application = await readApplication(config, signal);
      return passed(`Valid, for “${application.name}”.`);
    },
    (error) =>
      `Cannot reach Discord at ${origin} (${reasonOf(error)}). Check the network and DISCORD_API_URL.`,
  );
  return { checks, application };
}

export const examine: Examine = async (config, signal) => {
  const { checks: token, application } = await examineToken(config, signal);
  if (!application) return token;

  const permissions = await read(config, Routes.userGuilds(), signal)
    .then((servers) => judgeServers(application, serversSchema.parse(servers)))
    .catch((error) => warned(`Discord did not list the bot’s servers (${reasonOf(error)}). Try again.`));
  const checks = [
    ...token,
    { name: 'discord intent', ...judgeIntent(application) },
    { name: 'discord permissions', ...permissions },
  ];
  if (application.interactions_endpoint_url) {
    const detail = `Commands and clicks go to another server. Clear Interactions Endpoint URL at ${portalOf(application)}`;
    checks.push({ name: 'discord commands', ...failed(detail) });
  }
  return checks;
};
