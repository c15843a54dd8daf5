import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { UserError } from './errors.ts';

const address = (protocol: RegExp, example: string) =>
  z.url({ protocol, error: `must be an address such as ${example}` });
const webAddress = (example: string) =>
  address(/^https?$/, example).transform((url) => url.replace(/\/+$/, ''));
const endpoint = (fallback: string) => webAddress(fallback).default(fallback);
const dollars = (fallback: number) =>
  z.coerce
    .number({ error: 'must be a number of dollars, such as 2.50' })
    .min(0, 'must not be negative')
    .default(fallback);
const list = (entry: RegExp, example: string) =>
  z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(z.string().regex(entry, `must be a comma-separated list such as ${example}`)))
    .default([]);

export const settingsSchema = z.object({
  CODDE_HOME: z.string().default('~/.codde'),
  DATABASE_URL: address(/^postgres(ql)?$/, 'postgres://user:password@host/codde').optional(),
  REDIS_URL: address(/^rediss?$/, 'redis://host:6379').optional(),
  OPENROUTER_API_KEY: z.string().optional(),
  OPENROUTER_API_URL: endpoint('https://openrouter.ai/api/v1'),
  LLM_BASE_URL: webAddress('http://localhost:11434/v1').optional(),
  LLM_API_KEY: z.string().optional(),
  LLM_CONTEXT_TOKENS: z.coerce
    .number({ error: 'must be a number' })
    .int()
    .min(2048, 'must be 2048 or more')
    .optional(),
  OLLAMA_HOST: z.string().optional(),
  TIER1_MODEL: z.string().default('deepseek/deepseek-v4-flash'),
  TIER2_MODEL: z.string().default('anthropic/claude-sonnet-4.6'),
  TIER3_MODEL: z.string().default('google/gemini-3.1-pro-preview'),
  TRANSCRIPTION_MODEL: z.string().optional(),
  TRANSCRIPTION_BASE_URL: webAddress('http://localhost:8000/v1').optional(),
  TRANSCRIPTION_API_KEY: z.string().optional(),
  CODDE_DAILY_BUDGET_USD: dollars(5),
  CODDE_TOTAL_DAILY_BUDGET_USD: dollars(20),
  DISCORD_TOKEN: z.string().optional(),
  DISCORD_API_URL: endpoint('https://discord.com/api'),
  SLACK_BOT_TOKEN: z.string().optional(),
  SLACK_APP_TOKEN: z.string().optional(),
  SLACK_API_URL: endpoint('https://slack.com/api'),
  CODDE_OWNER: list(/^[a-z]+:\w+$/, 'discord:123'),
  CODDE_ALLOWED_USERS: list(/^[a-z]+:(\w+|role:\w+|\*)$/, 'discord:123,discord:role:456'),
  CODDE_FETCH_ALLOW: list(/^\S+:\d{1,5}$/, 'wiki.lan:8080'),
  ARXIV_URL: endpoint('https://arxiv.org'),
  ARXIV_API_URL: endpoint('https://export.arxiv.org/api'),
  DOI_URL: endpoint('https://doi.org'),
  CODDE_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).optional(),
});

/** The settings under the names that users know. `CODDE_HOME` is absolute. */
export type Config = z.output<typeof settingsSchema>;

export function parseConfig(env: Record<string, string | undefined>): Config {
  const given = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const parsed = settingsSchema.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    const problems = new Set(parsed.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}`));
    throw new UserError(`${[...problems].join('; ')}. Correct it in .env or the environment.`);
  }
  const config = parsed.data;
  if (config.REDIS_URL && !config.DATABASE_URL) {
    throw new UserError('REDIS_URL needs DATABASE_URL too. Set both, or neither for the embedded database.');
  }
  const home = config.CODDE_HOME.replace(/^~(?=$|[/\\])/, () => homedir());
  return { ...config, CODDE_HOME: resolve(home) };
}

/** Every value that must stay out of logs and messages. Very short ones are placeholders, as for Ollama. */
export function secretsOf(config: Config): string[] {
  const passwords = [config.DATABASE_URL, config.REDIS_URL].map((url) => url && new URL(url).password);
  const keys = Object.entries(config).flatMap(([name, value]) => (/_(KEY|TOKEN)$/.test(name) ? value : []));
  return [...keys, ...passwords].filter(
    (secret): secret is string => typeof secret === 'string' && secret.length >= 8,
  );
}
