import type { Socket } from 'node:net';
import { UserError } from '../../core/errors.ts';
import type { Role } from '../driver.ts';
import { trackCalls } from './calls.ts';
import { type Link, type LinkEvents, NotStartedError, type Result } from './link.ts';
import { EDITION, type GuestMessage, type HolderMessage, openChannel, type Request } from './protocol.ts';

/** A holder that steps aside first finishes its transactions, which may take as long as their idle limit. */
const WELCOME_TIMEOUT_MS = { command: 20_000, resident: 20_000, bot: 60_000 };

export interface Visit extends Link {
  holderRole: Role;
}

/** Uses the database through the process that holds it. Resolves with nothing if that process leaves first. */
export function visit(
  socket: Socket,
  { home, role }: { home: string; role: Role },
  events: LinkEvents,
): Promise<Visit | undefined> {
  return new Promise((resolve, reject) => {
    const calls = trackCalls<Request>((message) => send(message));
    const refuse = (reason: string) => {
      reject(new UserError(reason));
      socket.destroy();
    };
    const silence = setTimeout(
      () =>
        refuse(`Another codde has ${home} open and does not answer. If it is suspended, resume or stop it.`),
      WELCOME_TIMEOUT_MS[role],
    );

    let isOver = false;
    function end(goodbye?: { botIsComing: boolean }) {
      if (isOver) return;
      isOver = true;
      clearTimeout(silence);
      socket.destroy();
      calls.end(
        (request) => (goodbye || request.type === 'reserve' ? new NotStartedError() : lostError()),
        new NotStartedError(),
      );
      events.onLost({ botIsComing: goodbye?.botIsComing ?? false });
      resolve(undefined);
    }

    const send = openChannel<HolderMessage, GuestMessage>(socket, (message) => {
      if (message.type === 'reply') return calls.settle(message);
      if (message.type === 'notification') return events.onNotification(message.notification);
      if (message.type === 'goodbye') return end(message);
      clearTimeout(silence);
      if (role === 'bot') {
        refuse(
          `codde is already running on ${home} (process ${message.pid}). Stop it, or set another CODDE_HOME.`,
        );
      } else if (message.edition !== EDITION) {
        refuse(
          `Another release of codde has ${home} open (process ${message.pid}). Stop or restart it first.`,
        );
      } else {
        resolve({ ...linkOver(calls.call, send, socket), holderRole: message.role });
      }
    });
    socket.on('close', () => end());
    if (socket.destroyed) end();
    send({ type: 'hello', role });
  });
}

const lostError = () => new Error('The codde process that held the database stopped during this query.');

function linkOver(
  call: <Value>(request: Request) => Promise<Value>,
  send: (message: GuestMessage) => void,
  socket: Socket,
): Link {
  let lastSession = 0;
  return {
    run: (statement) => call({ type: 'run', statement }),
    async reserve() {
      const session = ++lastSession;
      await call({ type: 'reserve', session });
      return {
        run: (statement) =>
          call<Result>({ type: 'run', statement, session }).catch((error) => {
            throw error instanceof NotStartedError ? lostError() : error;
          }),
        release: () => send({ type: 'release', session }),
      };
    },
    async close() {
      // Turns are taken in order, so by this one the earlier work is done.
      await call({ type: 'reserve', session: ++lastSession }).catch(() => {});
      socket.destroy();
    },
  };
}
