import { oneLine, shorten } from '../../core/text.ts';
import { SurfaceError, type Threads } from '../platform.ts';
import type { Api } from './api.ts';
import { allowing, asSurfaceCall, hasCode } from './failures.ts';
import { readRoot } from './history.ts';
import { placeAt, splitMessageId } from './places.ts';
import { MARKS, marked, type Writer } from './writer.ts';

const MAX_NAME_LENGTH = 100;
const NOT_INVITED =
  'I am not in this conversation. Add me with `/invite @codde`, or use the command in a DM with me.';

/** A thread has no name of its own, so its root says it. */
const rootCard = (name: string) => ({ title: shorten(oneLine(name), MAX_NAME_LENGTH) || 'Untitled' });

export function createThreads(api: Api, writer: Writer): Threads {
  return {
    showInChannel: true,

    open: (channel, { name, fromMessageId }) =>
      asSurfaceCall(async () => {
        try {
          const root = splitMessageId(
            fromMessageId ?? (await writer.post(channel, rootCard(name), marked('root'))),
          );
          return placeAt(root.channel, root.ts);
        } catch (error) {
          if (hasCode(error, 'not_in_channel', 'channel_not_found'))
            throw new SurfaceError('refused', NOT_INVITED);
          throw error;
        }
      }),

    rename: (thread, name) =>
      asSurfaceCall(async () => {
        // A thread can also grow from one of the bot's cards, which has to stay as it is.
        const root = await readRoot(api, thread).catch(allowing('thread_not_found'));
        if (root?.metadata?.event_type === MARKS.root) await writer.update(thread.id, rootCard(name));
      }),

    mention(thread) {
      const { channel, ts } = splitMessageId(thread.id);
      const path = `archives/${channel}/p${ts.replace('.', '')}?thread_ts=${ts}&cid=${channel}`;
      return `[this thread](${new URL(path, api.workspaceUrl())})`;
    },
  };
}
