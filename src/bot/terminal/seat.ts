import { type Context, HUMAN } from '../../core/context.ts';
import { ensureConversation, recentDeliveries } from '../../features/conversations/index.ts';
import { ensureOwner } from '../../features/users/index.ts';
import { type Lease, takeLease } from '../../jobs/leases.ts';
import type { Runtime } from '../../jobs/runtime.ts';
import type { Place, Surface } from '../platform.ts';
import { createTerminalSurface, type Output } from './surface.ts';

/** How far back a card's buttons can still be typed. */
export const RECENT_CARDS = 30;

export interface Seat {
  ctx: Context;
  place: Place;
  /** Only this process works it, since only this process can reach the terminal. */
  queue: string;
  surface: Surface;
  leave(): Promise<void>;
}

async function firstFree({ env }: Runtime, kind: string): Promise<{ name: string; lease: Lease }> {
  for (let number = 1; ; number++) {
    const name = `${kind}-${number}`;
    const lease = await takeLease(env, `seat:${name}`);
    if (lease) return { name, lease };
  }
}

/** The owner's conversation in this terminal. A later process gets the same one, and one alongside gets its own. */
export async function takeSeat(
  runtime: Runtime,
  kind: 'terminal' | 'command',
  output: Output,
): Promise<Seat> {
  const { env } = runtime;
  const userId = await ensureOwner(env.db);
  const { name, lease } = await firstFree(runtime, kind);
  const values = { userId, platform: 'terminal', placeId: name, kind: 'direct', queue: name } as const;
  const { id: conversationId, currentTaskId: taskId } = await ensureConversation(env.db, values);
  const recent = await recentDeliveries(env.db, conversationId, RECENT_CARDS);
  const printed = recent.filter(({ status }) => status === 'delivered').map(({ card }) => card);
  const place: Place = { id: name, kind: 'direct', shared: false };
  return {
    ctx: { ...env, userId, actor: HUMAN, conversationId, taskId },
    place,
    queue: name,
    surface: createTerminalSurface(place, output, printed),
    leave: lease.release,
  };
}
