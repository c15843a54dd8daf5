import OpenAI from 'openai';
import { Agent, fetch } from 'undici';
import { type Config, secretsOf } from '../../core/config.ts';

export interface Endpoint {
  url: string;
  openRouter: boolean;
  /** How messages to the user name the server, its address's setting and its key's setting. */
  label: string;
  urlSetting: string;
  keySetting: 'OPENROUTER_API_KEY' | 'LLM_API_KEY' | 'TRANSCRIPTION_API_KEY';
}

export interface Server extends Endpoint {
  sdk: OpenAI;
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

export const isOpenRouter = (url: string) => new URL(url).hostname === 'openrouter.ai';

export function chatEndpoint(config: Config): Endpoint {
  const custom = config.LLM_BASE_URL !== undefined;
  const url = config.LLM_BASE_URL ?? config.OPENROUTER_API_URL;
  const openRouter = !custom || isOpenRouter(url);
  return {
    url,
    openRouter,
    label: openRouter ? 'OpenRouter' : 'the model server',
    urlSetting: custom ? 'LLM_BASE_URL' : 'OPENROUTER_API_URL',
    keySetting: custom ? 'LLM_API_KEY' : 'OPENROUTER_API_KEY',
  };
}

export function connect(config: Config, endpoint = chatEndpoint(config)): Server {
  const { url: baseURL, openRouter } = endpoint;
  const key = config[endpoint.keySetting];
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
  async function send(url: string, init: Parameters<typeof fetch>[1]) {
    if (!(init?.body instanceof FormData)) return fetch(url, { ...init, headers, dispatcher });
    // Undici does not know Node's own FormData. Encoded first, the form also goes out with its length.
    const form = new Response(init.body);
    const formHeaders = { ...headers, ...Object.fromEntries(form.headers) };
    return fetch(url, { ...init, body: await form.arrayBuffer(), headers: formHeaders, dispatcher });
  }

  return {
    ...endpoint,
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
    redact: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text),
    close: () => void dispatcher.destroy().catch(() => {}),
  };
}
