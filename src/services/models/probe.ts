import { APIConnectionError, APIError } from 'openai';
import { ZodError } from 'zod';
import { requireSendable } from '../../core/check.ts';
import type { Config } from '../../core/config.ts';
import { messageOf } from '../../core/errors.ts';
import { connect, type Server } from './server.ts';

/** A connection for a few questions that cost nothing. */
export async function withServer<Value>(config: Config, use: (server: Server) => Promise<Value>) {
  const setting = config.LLM_BASE_URL ? 'LLM_API_KEY' : 'OPENROUTER_API_KEY';
  requireSendable(setting, config[setting]);
  const server = connect(config);
  return use(server).finally(server.close);
}

export const hasStatus = (error: unknown, ...statuses: number[]) =>
  error instanceof APIError && statuses.includes(error.status);

/** In a few words. The client's own messages may quote an address with its password. */
export function reasonOf(error: unknown): string {
  if (error instanceof ZodError || error instanceof SyntaxError) return 'it answers as something else';
  if (error instanceof APIError && error.status) return `HTTP ${error.status}`;
  if (!(error instanceof APIConnectionError)) return messageOf(error);
  for (let cause = error.cause; cause instanceof Error; cause = cause.cause) {
    if ('code' in cause) return String(cause.code);
  }
  return 'no connection';
}

export function unreachable(config: Config, error: unknown): string {
  const { origin } = new URL(config.LLM_BASE_URL ?? config.OPENROUTER_API_URL);
  return config.LLM_BASE_URL
    ? `Cannot use the model server at ${origin} (${reasonOf(error)}). Start it, or correct LLM_BASE_URL.`
    : `Cannot reach OpenRouter at ${origin} (${reasonOf(error)}). Check the network and OPENROUTER_API_URL.`;
}
