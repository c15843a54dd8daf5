import type { Socket } from 'node:net';
import { join } from 'node:path';
import type { Log } from '../../core/log.ts';
import type { Role } from '../driver.ts';
import { failedReply } from './calls.ts';
import { startEngine } from './engine.ts';
import { type Link, type LinkEvents, NotStartedError, type Session } from './link.ts';
import type { Lock } from './lock.ts';
import { EDITION, type GuestMessage, type HolderMessage, openChannel, type Request } from './protocol.ts';

/** How long a guest has to read its last replies. */
const PARTING_MS = 5000;

/** Runs the database for this process and for every other that connects, until it closes or a bot takes over. */
export async function hold(
  lock: Lock,
  { home, log, role }: { home: string; log: Log; role: Role },
  events: LinkEvents,
): Promise<Link> {
  const sockets = new Map<Socket, (message: HolderMessage) => void>();
  const greeted = new WeakSet<Socket>();
  let leaving: Promise<void> | undefined;

  const engine = startEngine(join(home, 'database'), log, {
    onNotification(notification) {
      events.onNotification(notification);
      for (const [socket, send] of sockets) {
        if (greeted.has(socket)) send({ type: 'notification', notification });
      }
    },
    onLost: () => void leave(false),
  });

  function leave(botIsComing: boolean): Promise<void> {
    leaving ??= (async () => {
      await engine.close();
      await lock.release().catch((error) => log.warn({ err: error }, 'Could not tidy the lock'));
      for (const [socket, send] of sockets) {
        send({ type: 'goodbye', botIsComing });
        socket.end();
        setTimeout(() => socket.destroy(), PARTING_MS).unref();
      }
      events.onLost({ botIsComing });
    })();
    return leaving;
  }

  lock.accept((socket) => {
    const guest = serveGuest(engine);
    const send = openChannel<GuestMessage, HolderMessage>(socket, (message) => {
      if (message.type === 'release') return guest.release(message.session);
      if (message.type !== 'hello') {
        const { id } = message;
        return void guest.answer(message).then(
          (value) => send({ type: 'reply', id, value }),
          (error) => error instanceof NotStartedError || send(failedReply(id, error)),
        );
      }
      if (message.role === 'bot' && role !== 'bot') void leave(true);
      if (leaving) return;
      greeted.add(socket);
      send({ type: 'welcome', role, edition: EDITION, pid: process.pid });
    });
    sockets.set(socket, send);
    socket.on('close', () => {
      sockets.delete(socket);
      guest.releaseAll();
    });
  });

  await engine.ready.catch(async (error) => {
    await leave(false);
    throw error;
  });
  // Work that comes while leaving waits, so that its retry finds the folder free.
  const afterLeaving = async (error: unknown): Promise<never> => {
    if (error instanceof NotStartedError) await leaving;
    throw error;
  };
  return {
    run: (statement) => engine.run(statement).catch(afterLeaving),
    reserve: () => engine.reserve().catch(afterLeaving),
    close: () => leave(false),
  };
}

function serveGuest(engine: Link) {
  const sessions = new Map<number, Session>();
  let isGone = false;

  function release(id: number): void {
    sessions.get(id)?.release();
    sessions.delete(id);
  }

  return {
    release,
    async answer(request: Request): Promise<unknown> {
      if (request.type === 'reserve') {
        sessions.set(request.session, await engine.reserve());
        return isGone ? release(request.session) : undefined;
      }
      const runner = request.session === undefined ? engine : sessions.get(request.session);
      if (!runner) throw new Error('The transaction has already ended.');
      return runner.run(request.statement);
    },
    releaseAll(): void {
      isGone = true;
      for (const id of sessions.keys()) release(id);
    },
  };
}
