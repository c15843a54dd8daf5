import type { Conversation } from '../features/conversations/index.ts';
import type { Place } from './platform.ts';

export function placeOf({ placeId, kind, parentPlaceId }: Conversation): Place {
  return { id: placeId, kind, parentId: parentPlaceId };
}
