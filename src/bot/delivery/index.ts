import type { Display } from '../../core/display.ts';
import { messageOf } from '../../core/errors.ts';
import { conversationOf } from '../../features/conversations/index.ts';
import type { Runtime } from '../../jobs/runtime.ts';
import type { Handler } from '../../jobs/workers.ts';
import { placeOf } from '../places.ts';
import type { Surface } from '../platform.ts';
import { createCourier } from './courier.ts';
import { createPreviews } from './preview.ts';
import type { Wall } from './sheet.ts';

/** A typing mark fades after ten seconds, and outstays a message that comes right behind it. */
const TYPING = { afterMs: 250, everyMs: 8000 };

function takingTurns(): Wall['inTurn'] {
  const lastIn = new Map<string, Promise<unknown>>();
  return (placeId, work) => {
    const mine = (lastIn.get(placeId) ?? Promise.resolve()).then(work, work);
    lastIn.set(placeId, mine);
    return mine.finally(() => lastIn.get(placeId) === mine && lastIn.delete(placeId));
  };
}

/** All that leaves for one platform: previews of work under way, and the courier of finished cards. */
export function createDelivery(runtime: Runtime, surface: Surface): { display: Display; courier: Handler } {
  const { db, log } = runtime.env;
  const wall = { db, surface, inTurn: takingTurns() };

  function showBusy(conversationId: string): () => void {
    let timer = setTimeout(showTyping, TYPING.afterMs);
    function showTyping() {
      timer = setTimeout(showTyping, TYPING.everyMs);
      conversationOf({ db, conversationId })
        .then((conversation) => surface.showTyping(placeOf(conversation)))
        .catch((error) => log.debug({ reason: messageOf(error) }, 'Could not show typing'));
    }
    return () => clearTimeout(timer);
  }

  return {
    display: { openPreview: createPreviews(wall, log), showBusy },
    courier: createCourier(runtime, wall),
  };
}
