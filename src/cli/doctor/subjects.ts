import type { Examine } from '../../core/check.ts';
import type { Config } from '../../core/config.ts';
import { platforms } from '../platforms.ts';
import type { Problem } from '../settings.ts';

/** Something that can be checked apart from the rest. */
export interface Subject {
  name: string;
  /** The names of the settings that it stands on. */
  settings: RegExp;
  isConfigured(config: Config): boolean;
  /** What it means that it is not. */
  absent?: string;
  loadDoctor(): Promise<{ examine: Examine }>;
}

export const storage: Subject = {
  name: 'storage',
  settings: /^(DATABASE|REDIS)_URL$/,
  isConfigured: () => true,
  loadDoctor: () => import('../../db/doctor.ts'),
};

export const model: Subject = {
  name: 'model',
  settings: /^(OPENROUTER_|LLM_BASE_URL)/,
  isConfigured: (config) => Boolean(config.LLM_BASE_URL ?? config.OPENROUTER_API_KEY),
  absent: 'Not set up, so Spark works by simple rules.',
  loadDoctor: () => import('../../services/models/doctor.ts'),
};

export const chats = platforms.map((platform) => ({
  ...platform,
  name: platform.name.toLowerCase(),
  label: platform.name,
  settings: new RegExp(`^${platform.name}_`, 'i'),
}));

/** An invalid address falls back to its default, where the user's token must not be sent. */
export function obstacleTo({ settings }: Subject, problems: Problem[]): string | undefined {
  return problems.find(({ setting }) => settings.test(setting))?.setting;
}
