import { z } from 'zod';
import { unlessAborted } from '../../core/abort.ts';
import type { Config } from '../../core/config.ts';
import { NOT_FOR_CHAT } from './catalogue.ts';
import { reasonOf, withServer } from './probe.ts';

const DEFAULT_PORT = '11434';

const listSchema = z.object({ data: z.array(z.object({ id: z.string().regex(/^\P{Cc}+$/u) })).nullable() });

/** OLLAMA_HOST as Ollama reads it: scheme, host and port are each optional, and it may name every interface. */
export function ollamaUrl(host = ''): string | undefined {
  const hasScheme = /^https?:\/\//i.test(host);
  const bare = host === '::' ? '' : host;
  const address = hasScheme ? host : `http://${bare.replace(/^(?=:|$)/, '127.0.0.1')}`;
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  if (!hasScheme && !/:\d+(\/|$)/.test(host)) url.port = DEFAULT_PORT;
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = '127.0.0.1';
  return `${url.origin}${url.pathname.replace(/(\/v1)?\/*$/, '')}/v1`;
}

/** A running Ollama and its chat models, or what stands in the way. */
export async function findOllama(
  config: Config,
  signal: AbortSignal,
): Promise<{ url: string; models: string[] } | { problem: string }> {
  const url = ollamaUrl(config.OLLAMA_HOST);
  if (!url) return { problem: 'OLLAMA_HOST is not an address. Write it like 127.0.0.1:11434.' };
  const { host } = new URL(url);
  try {
    const keyless = { ...config, LLM_BASE_URL: url, LLM_API_KEY: undefined };
    const listing = withServer(keyless, (server) => server.sdk.get('/models', { signal }));
    const { data } = listSchema.parse(await unlessAborted(listing, signal));
    const models = (data ?? []).map(({ id }) => id).filter((id) => !NOT_FOR_CHAT.test(id));
    if (models.length > 0) return { url, models };
    return { problem: `Ollama at ${host} has no chat model. Get one with \`ollama pull qwen3\`.` };
  } catch (error) {
    const fix = 'Start it with `OLLAMA_CONTEXT_LENGTH=16384 ollama serve`, or set OLLAMA_HOST.';
    return { problem: `No Ollama answers at ${host} (${reasonOf(error)}). ${fix}` };
  }
}
