import type { Adapter } from '../bot/platform.ts';
import type { Examine, Guide } from '../core/check.ts';
import type { Config } from '../core/config.ts';

export interface Platform {
  name: string;
  isConfigured(config: Config): boolean;
  /** Their clients are slow to load, so only those that are needed are. */
  load(): Promise<{ adapter: Adapter }>;
  loadDoctor(): Promise<{ examine: Examine }>;
  loadSetUp(): Promise<{ setUp(guide: Guide): Promise<boolean> }>;
}

export const platforms: Platform[] = [
  {
    name: 'Discord',
    isConfigured: (config) => Boolean(config.DISCORD_TOKEN),
    load: () => import('../bot/discord/index.ts'),
    loadDoctor: () => import('../bot/discord/doctor.ts'),
    loadSetUp: () => import('../bot/discord/set-up.ts'),
  },
  {
    name: 'Slack',
    isConfigured: (config) => Boolean(config.SLACK_BOT_TOKEN ?? config.SLACK_APP_TOKEN),
    load: () => import('../bot/slack/index.ts'),
    loadDoctor: () => import('../bot/slack/doctor.ts'),
    loadSetUp: () => import('../bot/slack/set-up.ts'),
  },
];
