import { escapeMarkdown } from '../../core/text.ts';
import { findTask } from '../../features/tasks/index.ts';
import type { Runtime } from '../../jobs/runtime.ts';
import { createOwnersIntake } from '../intake/index.ts';
import type { Outgoing } from '../platform.ts';
import { serve } from '../serve.ts';
import { createLineTaker } from './lines.ts';
import { openLiveScreen, openPlainScreen, printTo } from './screen.ts';
import { type Seat, takeSeat } from './seat.ts';
import type { Output } from './surface.ts';

const LEAVE = /^[/!](quit|exit)$/i;

async function greeting({ ctx }: Seat): Promise<Outgoing> {
  const task = ctx.taskId ? await findTask(ctx.db, ctx.taskId) : undefined;
  const body = task
    ? `You were on **${escapeMarkdown(task.title)}**. Go on, or \`/spark\` something new.`
    : 'Give me a link, an arXiv id, a DOI, the path of a file or a topic, and explain it while I probe for gaps.';
  const mode = ctx.hasModel ? '' : 'No model is set up, so I work by simple rules. ';
  return {
    title: 'codde',
    body,
    note: `${mode}/help has the commands, and /settings takes your interests. Ctrl-C stops a reply, and /quit leaves.`,
  };
}

/** Until the input ends or `stopping` aborts. With `print`, whole messages go there and not to the terminal. */
export async function chat(runtime: Runtime, stopping: AbortSignal, print?: Output['print']): Promise<void> {
  let onInterrupt = () => screen.close();
  const isLive = !print && process.stdin.isTTY && process.stdout.isTTY;
  const screen = isLive
    ? openLiveScreen(() => onInterrupt())
    : openPlainScreen(print ?? printTo(process.stdout));
  stopping.addEventListener('abort', screen.close);

  const seat = await takeSeat(runtime, 'terminal', screen);
  if (screen.isInteractive) screen.print(await greeting(seat));
  const take = createLineTaker(seat, screen, createOwnersIntake(runtime, seat.surface, seat.queue));
  const worker = serve(runtime, seat.surface, seat.queue);
  let unanswered = 0;
  let hasAskedToStop = false;

  async function awaitAnswers(): Promise<void> {
    unanswered++;
    await worker.settle(stopping).finally(() => unanswered--);
    hasAskedToStop = false;
    screen.showIdle?.();
  }

  // The first Ctrl-C stops the reply. A second, or one with nothing to stop, leaves.
  onInterrupt = () => {
    if (unanswered === 0 || hasAskedToStop) return screen.close();
    hasAskedToStop = true;
    take('/stop').catch(screen.close);
  };

  try {
    for (;;) {
      const answered = awaitAnswers();
      if (screen.isInteractive) answered.catch(screen.close);
      else await answered;
      const line = (await screen.readLine())?.trim();
      if (line === undefined || LEAVE.test(line) || stopping.aborted) return;
      if (line) await take(line);
    }
  } finally {
    screen.close();
    await worker.close();
    await seat.leave();
  }
}
