import { z } from 'zod';
import type { Config } from '../../core/config.ts';
import { UnreachableError, UserError } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { createLanes } from '../lanes.ts';
import type { Connection, Intake } from '../platform.ts';
import { apiFor, type Identity } from './api.ts';
import { takeClick, takeSubmission } from './clicks.ts';
import { takeCommand } from './commands.ts';
import type { Context } from './context.ts';
import { takeEvent } from './events.ts';
import { BAD_TOKEN, hasCode, isRefusal, reasonOf } from './failures.ts';
import { createInbox, type Inbox } from './inbox.ts';
import { clickSchema, commandSchema, submissionSchema } from './payloads.ts';
import { createPeople } from './people.ts';
import { Recent } from './recent.ts';
import { createSocket, type Listener } from './socket.ts';
import { TOKENS, tokenOf } from './transport.ts';
import { createWriter } from './writer.ts';

const bodySchema = z.object({
  type: z.string().optional(),
  command: z.string().optional(),
  trigger_id: z.string().optional(),
  event: z.unknown().optional(),
});

/** Resolves once the socket is open. Missed messages follow in the background. */
export async function connectSlack(options: {
  config: Config;
  log: Log;
  intake: Intake;
}): Promise<Connection> {
  const { config, log, intake } = options;
  const api = apiFor(config);
  const appToken = tokenOf(config, 'SLACK_APP_TOKEN');
  const identity = await api.identify().catch((error) => {
    throw explain(error, config, 'SLACK_BOT_TOKEN');
  });
  const greeting = greet(identity, await intake.offerPairing());
  const context: Context = {
    api,
    log,
    intake,
    writer: createWriter(api, log),
    lanes: createLanes(log, 'Slack', isRefusal),
    people: createPeople(api, log),
    botId: identity.user_id,
  };
  const inbox = createInbox(context);
  const socket = createSocket(config, appToken, log, createListener(context, inbox));

  async function close(): Promise<void> {
    await socket.close();
    await inbox.close();
  }

  try {
    await socket.open();
    return { greeting, close };
  } catch (error) {
    await close();
    throw explain(error, config, 'SLACK_APP_TOKEN');
  }
}

function createListener(context: Context, inbox: Inbox): Listener {
  const triggers = new Recent<true>();
  return {
    connected: inbox.catchUp,
    take(body) {
      const { type, command, trigger_id, event } = bodySchema.parse(body);
      if (type === 'event_callback') return takeEvent(context, inbox, event);
      // A second copy of a click would find its trigger used.
      if (!trigger_id || triggers.has(trigger_id)) return;
      triggers.set(trigger_id, true);
      if (command) return takeCommand(context, inbox, commandSchema.parse(body));
      if (type === 'block_actions') return takeClick(context, inbox, clickSchema.parse(body));
      if (type === 'view_submission') return takeSubmission(context, inbox, submissionSchema.parse(body));
    },
  };
}

function greet({ user, team }: Identity, pairingCode: string | null): string {
  const next = pairingCode
    ? `To become its owner, send it this code in a DM: ${pairingCode}`
    : 'Send it /spark with a link.';
  return `Connected to Slack as @${user} in ${team}. ${next}`;
}

function explain(error: unknown, { SLACK_API_URL }: Config, token: keyof typeof TOKENS): UserError {
  const reason = reasonOf(error);
  if (isRefusal(error) || hasCode(error, ...BAD_TOKEN))
    return new UserError(`Slack rejects ${token} (${reason}). ${TOKENS[token].fix}`);
  const { origin } = new URL(SLACK_API_URL);
  return new UnreachableError(
    `Could not reach Slack at ${origin} (${reason}). Check the network and SLACK_API_URL.`,
  );
}
