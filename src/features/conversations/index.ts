export * from './conversations.ts';
export * from './deliveries.ts';
export * from './failure-card.ts';
