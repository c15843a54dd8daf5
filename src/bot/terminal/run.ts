import { UserError } from '../../core/errors.ts';
import { type Intent, type Outcome, parseInput } from '../../core/operation.ts';
import { shorten } from '../../core/text.ts';
import { enterTask, listTasks, taskOf } from '../../features/tasks/index.ts';
import { preparationFor, type Runtime } from '../../jobs/runtime.ts';
import { serve } from '../serve.ts';
import { type Seat, takeSeat } from './seat.ts';
import type { Output } from './surface.ts';

async function taskIdOf({ ctx }: Seat, label?: string): Promise<string | null> {
  if (!label) return ctx.taskId;
  const task = (await listTasks(ctx)).find((candidate) => candidate.label === label);
  if (!task) throw new UserError(`There is no task ${shorten(label, 60)}. \`codde tasks\` lists them.`);
  return task.id;
}

export interface Run extends Intent {
  /** The label of the task to act in. By default, the one that the last such command was in. */
  task?: string;
  stopping: AbortSignal;
  /** Called once the operation has committed, ahead of the cards that follow from it. */
  onOutcome(outcome: Outcome): void;
  print: Output['print'];
}

/** Runs one operation as the owner, and stays until what it set going is done. */
export async function runOperation(runtime: Runtime, run: Run): Promise<void> {
  const operation = runtime.catalog.operation(run.operation);
  const input = parseInput(operation, run.input);
  const seat = await takeSeat(runtime, 'command', run);
  try {
    const ctx = { ...seat.ctx, taskId: await taskIdOf(seat, run.task) };
    if (operation.inTask && !ctx.taskId) {
      throw new UserError(
        `${operation.name} acts in a task. Name one with --task; \`codde tasks\` lists them.`,
      );
    }
    const prepared = await operation.prepare?.(preparationFor(runtime, ctx, run.stopping), input);
    const outcome = await runtime.outbox.transact(ctx, async (tx) => {
      if (operation.inTask) await enterTask(tx, await taskOf(tx));
      return operation.run(tx, input, prepared);
    });
    run.onOutcome(outcome);
    if (!(await runtime.outbox.hasWork(seat.queue))) return;
    const worker = serve(runtime, seat.surface, seat.queue);
    await worker.settle(run.stopping).finally(() => worker.close());
  } finally {
    await seat.leave();
  }
}
