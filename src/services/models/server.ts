import OpenAI from 'openai';
import { Agent, fetch } from 'undici';
import { type Config, secretsOf } from '../../core/config.ts';

export interface Server {
  sdk: OpenAI;
  openRouter: boolean;
  /** How messages to the user name the server, its address's setting and its key's setting. */
  label: string;
  urlSetting: string;
  keySetting: string;
  /** Blanks our secrets in words that came from the server, which may echo them. */
  redact(text: string): string;
  close(): void;
}

const CONNECT_TIMEOUT_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

class Sdk extends OpenAI {
  /** The SDK drops an error body that has no `error` key, as vLLM's and FastAPI's are. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    message: string | undefined,
    headers: Headers,
  ) {
    const wrapped = body && typeof body === 'object' && 'error' in body ? body : { error: body };
    return super.makeStatusError(status, wrapped, message, headers);
  }
}

export function connect(config: Config): Server {
  const custom = config.LLM_BASE_URL !== undefined;
  const key = custom ? config.LLM_API_KEY : config.OPENROUTER_API_KEY;
  const baseURL = config.LLM_BASE_URL ?? config.OPENROUTER_API_URL;
  const openRouter = !custom || new URL(baseURL).hostname === 'openrouter.ai';
  const secrets = secretsOf(config);
  // Our own watchdog times the reply. Undici's default would cut off a slow local server.
  const dispatcher = new Agent({ connectTimeout: CONNECT_TIMEOUT_MS, headersTimeout: 0, bodyTimeout: 0 });
  // These replace the SDK's headers, which it fills from OPENAI_* variables meant for another service.
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'codde',
    ...(key && { authorization: `Bearer ${key}` }),
    ...(openRouter && { 'x-title': 'codde' }),
  };
  const send = (url: string, init: Parameters<typeof fetch>[1]) =>
    fetch(url, { ...init, headers, dispatcher });

  return {
    sdk: new Sdk({
      baseURL,
      apiKey: 'set-in-headers',
      adminAPIKey: null,
      organization: null,
      project: null,
      logLevel: 'off',
      maxRetries: 0,
      timeout: LONGEST_TIMER_MS,
      fetch: send as unknown as typeof globalThis.fetch,
    }),
    openRouter,
    label: openRouter ? 'OpenRouter' : 'the model server',
    urlSetting: custom ? 'LLM_BASE_URL' : 'OPENROUTER_API_URL',
    keySetting: custom ? 'LLM_API_KEY' : 'OPENROUTER_API_KEY',
    redact: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text),
    close: () => void dispatcher.destroy().catch(() => {}),
  };
}
