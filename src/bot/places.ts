import type { Conversation } from '../features/conversations/index.ts';
import type { Place } from './platform.ts';

export function placeOf({ placeId, kind, shared, parentPlaceId, accountId }: Conversation): Place {
  return { id: placeId, kind, shared, parentId: parentPlaceId, accountId };
}

/** A DM itself, and not a thread in one. */
export const isDm = ({ kind, shared }: Pick<Place, 'kind' | 'shared'>) => !shared && kind !== 'thread';
