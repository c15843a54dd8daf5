import type { RESTOptions } from 'discord.js';
import { Agent, Response as Answer, request } from 'undici';

/** Outlasts a model's thinking, so that the first token of a reply does not wait for a TLS handshake. */
const KEEP_ALIVE_MS = 30_000;

export const dispatcher = new Agent({ keepAliveTimeout: KEEP_ALIVE_MS });

/**
 * Carries discord.js's requests. Its own way hands uploads to whichever undici was loaded first, and fails
 * if that is a newer one. Reading the body here also brings it under the request's time-out.
 */
export const makeRequest: RESTOptions['makeRequest'] = async (url, { method, signal, ...init }) => {
  const headers = { ...(init.headers as Record<string, string>) };
  let body: string | Uint8Array | undefined;
  if (typeof init.body === 'string') body = init.body;
  else if (init.body instanceof FormData) {
    const encoded = new Response(init.body);
    Object.assign(headers, Object.fromEntries(encoded.headers));
    body = new Uint8Array(await encoded.arrayBuffer());
  }
  const answer = await request(url, { dispatcher, method, signal, headers, body });
  const text = await answer.body.text();
  return new Answer(text || null, {
    status: answer.statusCode,
    statusText: answer.statusText,
    headers: Object.entries(answer.headers).map(([name, value]) => [name, String(value)]),
  });
};
