import { fetch } from 'undici';
import type { Outgoing, Place, Respond } from '../platform.ts';
import type { Context } from './context.ts';
import { reasonOf } from './failures.ts';
import { addressOf } from './places.ts';
import { layOut, renderMessage } from './render/index.ts';
import { dispatcher, isSlacks, REQUEST_TIMEOUT_MS } from './transport.ts';
import { marked } from './writer.ts';

const TOO_LONG = { body: 'That is too long to show here, so I sent it to you in a DM.' };

/** Whom an answer is for, and where they are. A command or click also brings an address to answer at. */
export interface Asker {
  userId: string;
  place: Place;
  responseUrl?: string;
}

/** The one way to speak where the bot is not a member. It works five times. */
export async function answerAtUrl({ api }: Context, { place, responseUrl = '' }: Asker, part: Outgoing) {
  if (!isSlacks(responseUrl, api.config)) throw new Error('There is no address to answer at');
  const how = { response_type: 'ephemeral', replace_original: false, thread_ts: addressOf(place).thread_ts };
  const response = await fetch(responseUrl, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ ...renderMessage(part), ...how }),
    redirect: 'error',
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    dispatcher,
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
}

/** Tells the asker alone: in a shared place ephemerally, or failing that in their DM. Never rejects. */
export async function tell(context: Context, asker: Asker, card: Outgoing): Promise<void> {
  const { api, writer, log } = context;
  const { userId, place } = asker;
  const whisper = (part: Outgoing) =>
    api
      .call('chat.postEphemeral', { ...addressOf(place), user: userId, ...renderMessage(part) })
      .catch(() => answerAtUrl(context, asker, part))
      .then(
        () => true,
        () => false,
      );
  try {
    const parts = layOut(card);
    // An ephemeral message takes no file.
    const hasFile = parts.some(({ file }) => file);
    let isEphemeral = place.shared && !hasFile;
    for (const part of parts) {
      isEphemeral &&= await whisper(part);
      if (!isEphemeral)
        await writer.post(place.shared ? await api.openDirect(userId) : place, part, marked('aside'));
    }
    if (place.shared && hasFile) await whisper(TOO_LONG);
  } catch (error) {
    log.warn({ reason: reasonOf(error) }, 'Could not answer in Slack');
  }
}

/** In a DM there is none, since ordinary messages last and ephemeral ones do not. */
export function respondTo(context: Context, asker: Asker): Respond | undefined {
  return asker.place.shared ? (card) => tell(context, asker, card).then(() => ({})) : undefined;
}
