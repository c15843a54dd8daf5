import type { Feature } from '../../core/feature.ts';
import { settingsCard, showSettings, skipWelcome, updateSettings } from './settings.ts';
import { userOf } from './users.ts';

export * from './accounts.ts';
export { absorbUser } from './merge.ts';
export { welcomeCard } from './settings.ts';
export { findTimeZone } from './time-zones.ts';
export * from './users.ts';

export const usersFeature: Feature = {
  operations: [showSettings, updateSettings, skipWelcome],
  dashboard: async (ctx) => settingsCard(ctx, await userOf(ctx.db, ctx.userId)),
};
