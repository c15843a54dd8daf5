import type { Dialogue } from '../core/agent.ts';
import type { Preparation, Write } from '../core/context.ts';
import type { Task, Turn } from '../features/tasks/index.ts';
import type { Assignment } from './router.ts';

export type TurnEvent =
  /** All of the reply so far. It shrinks when an attempt fails and is made again. */
  | { type: 'text'; text: string }
  /** What goes on behind the scenes. The next text ends it. */
  | { type: 'status'; text: string }
  /** A step is about to be stored and its tools run, so the turn can no longer start over. */
  | { type: 'acting' };

/** All that one attempt at a turn works with. Aborting `ctx.signal` ends it. */
export interface TurnSetting extends Assignment {
  ctx: Preparation;
  write: Write;
  task: Task;
  turn: Turn;
  dialogue: Dialogue;
  emit(event: TurnEvent): void;
}
