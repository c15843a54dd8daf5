import type { Place } from '../platform.ts';
import { answerAtUrl, respondTo } from './answers.ts';
import type { Context } from './context.ts';
import { isRefusal, reasonOf } from './failures.ts';
import type { Inbox } from './inbox.ts';
import type { Command } from './payloads.ts';
import { placeAt, tsAt } from './places.ts';
import { textOf } from './translate.ts';

/** A command bears no time of Slack's. A cursor that is early only reads a message twice. */
const CLOCK_SKEW_MS = 5000;
const MOVED = { body: 'I cannot write in this conversation, so I answer in your DM with me.' };

function parse(command: string, line: string): { name: string; options: string } {
  if (command !== '/codde') return { name: command.slice(1), options: line };
  const [, name = '', options = ''] = /^[/!]?(\S*)\s*(.*)$/s.exec(line) ?? [];
  return { name: name.toLowerCase() || 'help', options };
}

export function takeCommand(context: Context, inbox: Inbox, command: Command): Promise<void> {
  const { api, lanes, people, log } = context;
  const { user_id: userId, response_url: responseUrl } = command;
  const typedIn = placeAt(command.channel_id);
  const cursor = tsAt(Date.now() - CLOCK_SKEW_MS);

  async function storeIn(place: Place): Promise<void> {
    const [sender, line] = await Promise.all([people.find(userId), textOf(context, command, true)]);
    const respond = respondTo(context, { userId, place, responseUrl });
    const common = { key: `command:${command.trigger_id}`, cursor, place, sender, respond };
    await inbox.store({ ...common, type: 'command', ...parse(command.command, line), attachments: [] });
  }

  /** A command can be typed in a DM with someone else, which the bot cannot enter. */
  async function findPlace(): Promise<Place> {
    if (typedIn.shared) return typedIn;
    return lanes
      .persist('open a DM', () => api.openDirect(userId))
      .catch((error) => (isRefusal(error) ? typedIn : Promise.reject(error)));
  }

  return inbox.inTurn(typedIn, async () => {
    const place = await findPlace();
    if (place.id === typedIn.id) return storeIn(place);
    await inbox.inTurn(place, () => storeIn(place));
    await answerAtUrl(context, { userId, place: typedIn, responseUrl }, MOVED).catch((error) =>
      log.debug({ reason: reasonOf(error) }, 'Could not point to the DM'),
    );
  });
}
