import type { Feature } from '../../core/feature.ts';
import { retireTwinConversations } from './conversations.ts';

export * from './conversations.ts';
export * from './deliveries.ts';
export * from './failure-card.ts';

export const conversationsFeature: Feature = { merge: retireTwinConversations };
