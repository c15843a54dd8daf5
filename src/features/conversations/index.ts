export * from './conversations.ts';
export * from './deliveries.ts';
