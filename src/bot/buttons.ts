import { createHash } from 'node:crypto';
import type { Button, Card } from '../core/card.ts';
import type { Db } from '../core/db.ts';
import { type Delivery, findDelivery } from '../features/conversations/index.ts';
import type { Outgoing } from './platform.ts';

const BUTTON_ID = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}):[\w-]+$/;

/** The same for equal data, in whatever order its keys stand. */
export function fingerprint(data: unknown): string {
  const json = JSON.stringify(data, (_, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  return createHash('sha256').update(json).digest('base64url').slice(0, 12);
}

/**
 * Names the stored card and what the button does, so that a click on an outdated message cannot hit another button.
 * Posted buttons outlive releases: this never changes.
 */
export function buttonId(deliveryId: string, { label, operation, input = {} }: Button): string {
  return `${deliveryId}:${fingerprint([label, operation, input])}`;
}

export function toOutgoing(
  deliveryId: string,
  { buttons = [], slot: _slot, taskId: _task, carries: _carries, ...rest }: Card,
): Outgoing {
  const outgoing = buttons.map((button) => {
    const { label, style, opensForm } = button;
    return { id: buttonId(deliveryId, button), label, style, opensForm };
  });
  return { ...rest, buttons: outgoing };
}

/** Null unless the card is this user's. Without `button`, the card has changed since. */
export async function findButton(
  db: Db,
  userId: string,
  id: string,
): Promise<{ delivery: Delivery; button?: Button } | null> {
  const deliveryId = BUTTON_ID.exec(id)?.[1];
  const delivery = deliveryId ? await findDelivery(db, deliveryId) : undefined;
  if (delivery?.userId !== userId) return null;
  return { delivery, button: delivery.card.buttons?.find((button) => buttonId(delivery.id, button) === id) };
}
