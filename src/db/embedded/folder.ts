import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import type { Role } from '../driver.ts';
import { visit } from './guest.ts';
import { hold } from './holder.ts';
import { type Link, type LinkEvents, type Notification, NotStartedError } from './link.ts';
import { lockOrConnect } from './lock.ts';

/** Only saves time: whoever takes the lock ahead of the bot is asked to step aside in turn. */
const BOT_HEAD_START_MS = 250;

export interface Folder extends Link {
  /** After `moved`, notifications may have been missed. */
  events: EventEmitter<{ notification: [Notification]; moved: [] }>;
  /** Whether it is held by another process that is no mere command. */
  hasLastingHolder(): Promise<boolean>;
}

type Connection = Link & { holderRole?: Role };

/** A link that lasts: it holds the folder or visits its holder, and changes between the two as processes come and go. */
export function openFolder(options: { home: string; log: Log; role: Role }): Folder {
  const events: Folder['events'] = new EventEmitter();
  events.setMaxListeners(0);
  let current: Promise<Connection> | undefined;
  let giveWay = false;
  let isClosed = false;

  /** Nothing means that the holder left meanwhile. */
  async function tryToConnect(): Promise<Connection | undefined> {
    if (giveWay && options.role !== 'bot') await sleep(BOT_HEAD_START_MS);
    giveWay = false;
    let isLost = false;
    let link: Connection | undefined;
    const linkEvents: LinkEvents = {
      onNotification: (notification) => events.emit('notification', notification),
      onLost({ botIsComing }) {
        isLost = true;
        giveWay = botIsComing;
        if (!link || isClosed) return;
        current = undefined;
        events.emit('moved');
      },
    };
    const found = await lockOrConnect(options.home).catch((error) => {
      throw new UserError(
        `Cannot lock ${options.home} (${messageOf(error)}). CODDE_HOME must be your own folder on a local disk.`,
      );
    });
    link = await ('lock' in found
      ? hold(found.lock, options, linkEvents)
      : visit(found.socket, options, linkEvents));
    return isLost ? undefined : link;
  }

  async function connect(): Promise<Connection> {
    try {
      for (;;) {
        const link = await tryToConnect();
        if (link) return link;
      }
    } catch (error) {
      current = undefined;
      throw error;
    }
  }

  async function withLink<Value>(use: (link: Connection) => Promise<Value>): Promise<Value> {
    for (;;) {
      if (isClosed) throw new Error('The database is closed.');
      current ??= connect();
      try {
        return await use(await current);
      } catch (error) {
        if (!(error instanceof NotStartedError)) throw error;
      }
    }
  }

  return {
    events,
    run: (statement) => withLink((link) => link.run(statement)),
    reserve: () => withLink((link) => link.reserve()),
    hasLastingHolder: () => withLink(async ({ holderRole = 'command' }) => holderRole !== 'command'),
    async close() {
      isClosed = true;
      await current?.then(
        (link) => link.close(),
        () => {},
      );
    },
  };
}
