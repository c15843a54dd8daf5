import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { messageOf, UserError } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { builtFile } from '../../core/worker-thread.ts';
import { trackCalls } from './calls.ts';
import { command, type Link, type LinkEvents, NotStartedError, type Result, type Statement } from './link.ts';
import { shareConnection } from './sessions.ts';
import type { ThreadMessage, ThreadRequest } from './thread.ts';

const VACUUM_INTERVAL_MS = 60 * 60 * 1000;
/** By default V8 optimises PostgreSQL's start-up code, which runs once. Loops that are truly hot still reach this. */
const WASM_TIERING_BUDGET = 100_000_000;

/** Runs PGlite on a folder. The caller holds the folder's lock until `close` has returned. */
export function startEngine(dataDir: string, log: Log, events: LinkEvents): Link & { ready: Promise<void> } {
  setFlagsFromString(`--wasm-tiering-budget=${WASM_TIERING_BUDGET}`);
  const thread = new Worker(builtFile('db/embedded/thread.js'), { execArgv: [] });
  const calls = trackCalls<ThreadRequest>((message) => thread.postMessage(message));
  thread.on('message', (message: ThreadMessage) => {
    if (message.type === 'reply') calls.settle(message);
    else events.onNotification(message.notification);
  });
  thread.on('error', (error) => {
    log.error({ err: error }, 'The embedded database stopped');
    calls.end(() => error, error);
    events.onLost({ botIsComing: false });
  });

  const ready = calls.call<void>({ type: 'open', dataDir }).catch((error) => {
    // The rest of such a message is advice for whoever compiles PGlite.
    const reason = messageOf(error).replace(/^Aborted\(\).*/s, 'PostgreSQL did not start');
    throw new UserError(
      `Cannot open the database in ${dataDir} (${reason}). Check the disk's space and the folder's ` +
        'permissions. If it is damaged, move it away and run `codde restore` with your newest backup.',
    );
  });
  const sessions = shareConnection({
    async run(statement) {
      await ready;
      return calls.call<Result>({ type: 'run', statement });
    },
    reset: () => ready.then(() => calls.call({ type: 'reset' })),
  });

  let isClosing = false;
  const run = async (statement: Statement) => {
    if (isClosing) throw new NotStartedError();
    return sessions.run(statement);
  };
  // PGlite has no autovacuum.
  const vacuum = setInterval(() => {
    run(command('vacuum (analyze)')).catch((error) => log.warn({ err: error }, 'Could not vacuum'));
  }, VACUUM_INTERVAL_MS);

  return {
    ready,
    run,
    async reserve() {
      if (isClosing) throw new NotStartedError();
      return sessions.reserve();
    },
    async close() {
      isClosing = true;
      clearInterval(vacuum);
      await sessions.drain();
      await ready
        .then(() => calls.call({ type: 'close' }))
        .catch((error) => log.debug({ err: error }, 'The embedded database did not close cleanly'));
      await thread.terminate();
    },
  };
}
