import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createIntake } from '../bot/intake/index.ts';
import type { Connection, Outgoing } from '../bot/platform.ts';
import { serve } from '../bot/serve.ts';
import { chat as chatInTerminal } from '../bot/terminal/index.ts';
import { messageOf, UnreachableError } from '../core/errors.ts';
import type { Role } from '../db/driver.ts';
import type { Runtime } from '../jobs/runtime.ts';
import { startSchedules } from '../jobs/schedules.ts';
import { type Platform, platforms } from './platforms.ts';
import { withRuntime } from './runtime.ts';
import type { Session } from './session.ts';

const RECONNECT_MS = { first: 1000, longest: 60_000 };
/** How long a reply under way may take to finish when codde is asked to stop. */
const GRACE_MS = 5000;

const untilStopped = async ({ stopping }: Session) =>
  void (stopping.aborted || (await once(stopping, 'abort')));

/** Whatever stays up also keeps the schedules, so that someone who only chats has backups too. */
function stayUp(session: Session, role: Role, use: (runtime: Runtime) => Promise<void>): Promise<void> {
  return withRuntime(session, role, async (runtime) => {
    runtime.models.warmUp();
    const schedules = startSchedules({ ...runtime, schedules: runtime.catalog.schedules });
    await use(runtime).finally(schedules.close);
  });
}

export async function chat(session: Session): Promise<void> {
  const messages: Outgoing[] = [];
  const collect = session.json ? (message: Outgoing) => void messages.push(message) : undefined;
  await stayUp(session, 'resident', (runtime) => chatInTerminal(runtime, session.stopping, collect));
  session.report(messages);
}

/** Keeps trying while the platform cannot be reached. Null if codde is stopped first. */
async function connect(session: Session, attempt: () => Promise<Connection>): Promise<Connection | null> {
  for (let failures = 0; !session.stopping.aborted; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof UnreachableError)) throw error;
      if (failures === 0) session.tell(`${error.message} I keep trying.`);
      const delayMs = Math.min(RECONNECT_MS.longest, RECONNECT_MS.first * 2 ** failures);
      await sleep(delayMs, undefined, { signal: session.stopping }).catch(() => {});
    }
  }
  return null;
}

async function servePlatform(session: Session, runtime: Runtime, { name, load }: Platform, listens: boolean) {
  const { config, log } = session;
  const { adapter } = await load();
  const surface = adapter.createSurface({ config, log });
  const queue = surface.platform;
  const intake = createIntake(runtime, surface, queue);
  // Connecting comes first, since with a wrong token the workers would find every card refused.
  const connection = listens
    ? await connect(session, () => adapter.connect({ config, log, intake }))
    : undefined;
  if (connection === null) return;
  const worker = serve(runtime, surface, queue);
  session.tell(connection?.greeting ?? `Working on ${name}’s queue.`);
  await untilStopped(session);
  await connection?.close();
  await worker.close(GRACE_MS);
}

/** Each platform runs by itself. Only when all have failed does the command. */
async function serveAll(
  session: Session,
  configured: Platform[],
  { listens }: { listens: boolean },
): Promise<void> {
  await stayUp(session, listens ? 'bot' : 'resident', async (runtime) => {
    if (!runtime.env.hasModel) session.tell('No model is set up, so Spark works by simple rules.');
    let running = configured.length;
    const serving = configured.map((platform) =>
      servePlatform(session, runtime, platform, listens).catch((error) => {
        if (--running === 0) throw error;
        session.tell(`${platform.name} is off: ${messageOf(error)}`);
      }),
    );
    await Promise.all(serving);
  });
  session.report({ stopped: true });
}

const configuredIn = ({ config }: Session) => platforms.filter((platform) => platform.isConfigured(config));

export function start(session: Session): Promise<void> {
  const configured = configuredIn(session);
  return configured.length > 0 ? serveAll(session, configured, { listens: true }) : chat(session);
}

export async function worker(session: Session): Promise<void> {
  const configured = configuredIn(session);
  if (configured.length > 0) return serveAll(session, configured, { listens: false });
  await stayUp(session, 'resident', () => {
    session.tell('No chat platform is set up, so this worker only keeps the schedules.');
    return untilStopped(session);
  });
  session.report({ stopped: true });
}
