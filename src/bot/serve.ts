import { DELIVER_JOB } from '../features/conversations/index.ts';
import { WORK_JOB } from '../features/tasks/index.ts';
import type { Runtime } from '../jobs/runtime.ts';
import { createTaskWorker } from '../jobs/task-worker.ts';
import { startWorker, type Worker } from '../jobs/workers.ts';
import { createDelivery } from './delivery/index.ts';
import type { Surface } from './platform.ts';

/** Runs the turns and the deliveries of the places that `surface` reaches. */
export function serve(runtime: Runtime, surface: Surface, queue: string): Worker {
  const { display, courier } = createDelivery(runtime, surface);
  return startWorker(runtime, queue, {
    [WORK_JOB]: createTaskWorker(runtime, display, queue),
    [DELIVER_JOB]: courier,
  });
}
