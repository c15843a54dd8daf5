import { z } from 'zod';
import type { Config } from '../../core/config.ts';
import { chatEndpoint, type Endpoint, isOpenRouter, type Server } from './server.ts';

const OPENROUTER_MODEL = 'openai/whisper-large-v3-turbo';
/** OpenAI's name, which most other servers take as an alias or ignore. */
const COMMON_MODEL = 'whisper-1';
const FOR_SPEECH = /whisper|transcri/i;
const listSchema = z.object({ data: z.array(z.object({ id: z.string() })) });

/** A key that was given for chat goes along only to the address that it was given for. */
export function transcriptionEndpoint(config: Config): Endpoint {
  const url = config.TRANSCRIPTION_BASE_URL;
  if (url === undefined) return chatEndpoint(config);
  const openRouter = url === config.OPENROUTER_API_URL || isOpenRouter(url);
  const candidates = [
    'TRANSCRIPTION_API_KEY',
    ...(url === config.LLM_BASE_URL ? (['LLM_API_KEY'] as const) : []),
    ...(url === config.OPENROUTER_API_URL ? (['OPENROUTER_API_KEY'] as const) : []),
  ] as const;
  return {
    url,
    openRouter,
    label: openRouter ? 'OpenRouter' : 'the transcription server',
    urlSetting: 'TRANSCRIPTION_BASE_URL',
    keySetting: candidates.find((setting) => config[setting]) ?? 'TRANSCRIPTION_API_KEY',
  };
}

/** For when TRANSCRIPTION_MODEL is unset. Never rejects, since many speech servers have no list. */
export async function defaultSpeechModel(server: Server, waitMs: number): Promise<string> {
  if (server.openRouter) return OPENROUTER_MODEL;
  const list = await server.sdk
    .get('/models', { signal: AbortSignal.timeout(waitMs) })
    .catch(() => undefined);
  const ids = listSchema.safeParse(list).data?.data.map(({ id }) => id) ?? [];
  return ids.includes(COMMON_MODEL) ? COMMON_MODEL : (ids.find((id) => FOR_SPEECH.test(id)) ?? COMMON_MODEL);
}
