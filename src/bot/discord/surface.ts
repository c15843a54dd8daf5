import { RESTJSONErrorCodes as Code, type REST, Routes } from 'discord.js';
import type { Config } from '../../core/config.ts';
import type { Log } from '../../core/log.ts';
import { drawEquations } from '../maths/picture.ts';
import { type Outgoing, type Surface, SurfaceError } from '../platform.ts';
import { createRest, hasCode, idBefore, readHistory, readPage } from './api.ts';
import { asSurfaceCall } from './failures.ts';
import { layOut, unframe } from './lay-out.ts';
import { identifiedSchema, isOrdinary } from './payloads.ts';
import { renderMessage } from './render.ts';
import { createThreads, reopening } from './threads.ts';

/** Just under the five edits in five seconds that a channel allows. */
const PREVIEW_INTERVAL_MS = 1100;
const NO_FILES = 'The rest is a file, which I may not send here. Ask an admin to allow me Attach Files.';

export function createDiscordSurface({ config, log }: { config: Config; log: Log }): Surface {
  const rest = createRest(config);
  rest.on('rateLimited', ({ route, retryAfter }) => log.debug({ route, retryAfter }, 'Discord rate limit'));
  let botId: string | undefined;

  async function changeMessage(placeId: string, call: () => Promise<unknown>): Promise<void> {
    try {
      await reopening(rest, placeId, call);
    } catch (error) {
      if (!hasCode(error, Code.InvalidActionOnArchivedThread)) throw error;
      throw new SurfaceError('message-gone', 'The thread is archived and could not be reopened');
    }
  }

  return {
    platform: 'discord',
    previewIntervalMs: PREVIEW_INTERVAL_MS,
    layOut: (card) => layOut(card),
    threads: createThreads(rest),

    post: (place, message, key) => asSurfaceCall(() => postMessage(rest, place.id, message, key)),

    edit: (place, messageId, message) =>
      asSurfaceCall(() =>
        withinPermissions(message, (request) =>
          changeMessage(place.id, () => rest.patch(Routes.channelMessage(place.id, messageId), request)),
        ),
      ),

    remove: (place, messageId) =>
      asSurfaceCall(async () => {
        try {
          await changeMessage(place.id, () => rest.delete(Routes.channelMessage(place.id, messageId)));
        } catch (error) {
          if (!hasCode(error, Code.UnknownMessage, Code.UnknownChannel)) throw error;
        }
      }),

    postedSince: (place, since) =>
      asSurfaceCall(async () => {
        botId ??= identifiedSchema.parse(await rest.get(Routes.user())).id;
        const history = readHistory(idBefore(since.getTime()), (after) => readPage(rest, place.id, after));
        const ids: string[] = [];
        for await (const message of history) {
          if (message.author.id === botId && isOrdinary(message)) ids.push(message.id);
        }
        return ids;
      }),

    openDirect: (accountId) =>
      asSurfaceCall(async () => {
        const channel = await rest.post(Routes.userChannels(), { body: { recipient_id: accountId } });
        return { id: identifiedSchema.parse(channel).id, kind: 'direct', shared: false };
      }),

    showTyping: (place) =>
      asSurfaceCall(async () => {
        await rest.post(Routes.channelTyping(place.id));
      }),
  };
}

export function postMessage(rest: REST, channelId: string, message: Outgoing, nonce: string) {
  return withinPermissions(message, async ({ body, files }) => {
    const request = { body: { ...body, nonce, enforce_nonce: true }, files };
    return identifiedSchema.parse(await rest.post(Routes.channelMessages(channelId), request)).id;
  });
}

/**
 * Many servers allow text but no embeds or files, and a refusal does not say which. So less and less is tried:
 * equations as text, the card unframed, and a file named as missing.
 */
async function withinPermissions<Result>(
  message: Outgoing,
  send: (request: ReturnType<typeof renderMessage>) => Promise<Result>,
  mayDraw = true,
): Promise<Result> {
  const pictures = await drawEquations(mayDraw ? message.equations : []);
  try {
    return await send(renderMessage(message, 0, pictures));
  } catch (error) {
    if (!hasCode(error, Code.MissingPermissions)) throw error;
    if (pictures.size > 0) return withinPermissions(message, send, false);
    if (message.title) return withinPermissions(unframe(message), send);
    if (!message.file) throw error;
    const [excused = {}] = layOut({ ...message, file: undefined, note: NO_FILES });
    return send(renderMessage(excused));
  }
}
