import type { Context } from './context.ts';
import { renderHome } from './render/index.ts';

/** Draws the person's Home tab anew. One person's drawings take turns, so the newest is the one that stays. */
export function publishHome({ api, intake, lanes, people }: Context, userId: string): Promise<void> {
  return lanes.add(`home:${userId}`, () =>
    lanes.persist('draw the Home tab', async () => {
      const [sender, place] = await Promise.all([people.find(userId), api.openDirect(userId)]);
      const view = renderHome(await intake.dashboard(sender, place));
      await api.call('views.publish', { user_id: userId, view });
    }),
  );
}
