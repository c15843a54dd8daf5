import { once } from 'node:events';
import { createIntake } from '../bot/intake/index.ts';
import type { Outgoing } from '../bot/platform.ts';
import { serve } from '../bot/serve.ts';
import { chat as chatInTerminal } from '../bot/terminal/index.ts';
import type { Role } from '../db/driver.ts';
import type { Runtime } from '../jobs/runtime.ts';
import { startSchedules } from '../jobs/schedules.ts';
import { withRuntime } from './runtime.ts';
import type { Session } from './session.ts';

const DISCORD_QUEUE = 'discord';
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

async function serveDiscord(session: Session, { listens }: { listens: boolean }): Promise<void> {
  const { config, log } = session;
  const { connectDiscord, createDiscordSurface } = await import('../bot/discord/index.ts');
  await stayUp(session, listens ? 'bot' : 'resident', async (runtime) => {
    const surface = createDiscordSurface({ config, log });
    // Connecting comes first, since with a wrong token the workers would find every card refused.
    const connection = listens
      ? await connectDiscord({ config, log, intake: createIntake(runtime, surface, DISCORD_QUEUE) })
      : null;
    const worker = serve(runtime, surface, DISCORD_QUEUE);
    session.tell(
      connection
        ? `Connected to Discord as ${connection.botName}. Send it a DM, or add it to a server: ${connection.inviteUrl}`
        : 'Working on Discord’s queue.',
    );
    if (!runtime.env.hasModel) session.tell('No model is set up, so Spark works by simple rules.');
    await untilStopped(session);
    await connection?.close();
    await worker.close(GRACE_MS);
  });
  session.report({ stopped: true });
}

export function start(session: Session): Promise<void> {
  return session.config.DISCORD_TOKEN ? serveDiscord(session, { listens: true }) : chat(session);
}

export async function worker(session: Session): Promise<void> {
  if (session.config.DISCORD_TOKEN) return serveDiscord(session, { listens: false });
  await stayUp(session, 'resident', () => {
    session.tell('DISCORD_TOKEN is not set, so this worker only keeps the schedules.');
    return untilStopped(session);
  });
  session.report({ stopped: true });
}
