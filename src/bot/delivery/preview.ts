import { createBell } from '../../core/bell.ts';
import type { Card } from '../../core/card.ts';
import type { Preview } from '../../core/display.ts';
import { messageOf } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import {
  conversationOf,
  type Delivery,
  findDelivery,
  pendingDeliveries,
} from '../../features/conversations/index.ts';
import { toOutgoing } from '../buttons.ts';
import { placeOf } from '../places.ts';
import { openSheet, type Wall } from './sheet.ts';

/** A status that would be gone in a blink is not worth a message. */
const STATUS_DELAY_MS = 400;
const ORDER_POLL_MS = 20;
const IDLE_MS = 60_000;

/** Keeps one call in flight, with the newest text, at the pace that the platform allows. */
export function createPreviews(wall: Wall, log: Log): (deliveryId: string) => Preview {
  const { db, surface } = wall;
  const streaming = new Set<Delivery>();
  const complain = (error: unknown) => log.debug({ reason: messageOf(error) }, 'Skipped a preview');

  /** Replies that stream side by side in one place share its rate limit. */
  const intervalIn = (conversationId: string) =>
    surface.previewIntervalMs *
    [...streaming].filter((other) => other.conversationId === conversationId).length;

  return (deliveryId) => {
    const news = createBell();
    let wanted: Card | undefined;
    let isClosed = false;

    async function letEarlierCardsPass({ conversationId, position }: Delivery): Promise<void> {
      const isBehind = async () =>
        ((await pendingDeliveries(db, conversationId))[0]?.position ?? Infinity) < position;
      while (!isClosed && (await isBehind())) await news.wait(ORDER_POLL_MS);
    }

    async function stream(delivery: Delivery): Promise<void> {
      const { conversationId } = delivery;
      const place = placeOf(await conversationOf({ db, conversationId }));
      const sheet = await openSheet(wall, place, delivery);
      await sheet.getReady();
      await letEarlierCardsPass(delivery);
      let nextAt = performance.now() + STATUS_DELAY_MS;
      let hasSentText = false;
      while (!isClosed) {
        const card = wanted;
        const isUrgent = card && (card.body ? !hasSentText : !card.note);
        const waitMs = card ? nextAt - performance.now() : IDLE_MS;
        if (!card || (waitMs > 0 && !isUrgent)) {
          await news.wait(waitMs);
          continue;
        }
        wanted = undefined;
        hasSentText = Boolean(card.body);
        nextAt = performance.now() + intervalIn(conversationId);
        if (surface.showStatus && card.note && !card.body) {
          await surface.showStatus(place, card.note).catch(complain);
          continue;
        }
        const outgoing = { ...toOutgoing(deliveryId, { ...delivery.card, ...card }), preview: true };
        await sheet.show(outgoing).catch((error) => {
          complain(error);
          if (card.body || card.note) wanted ??= card;
        });
      }
      await sheet.close();
    }

    const ended = findDelivery(db, deliveryId)
      .then((delivery) => {
        if (!delivery) return;
        streaming.add(delivery);
        return stream(delivery).finally(() => streaming.delete(delivery));
      })
      .catch(complain);

    return {
      show(card) {
        wanted = { body: card.body?.trim(), note: card.note };
        news.ring();
      },
      close() {
        isClosed = true;
        news.ring();
        return ended;
      },
    };
  };
}
