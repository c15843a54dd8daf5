import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { describeServer, modelsOf } from './model/listing.ts';
import { sendError, sendJson } from './model/reply.ts';

export interface AccountOptions {
  models?: string[];
  /** Fields of `GET /key`. */
  key?: object;
  /** Without it, `GET /credits` is refused, as it may be for an ordinary key. */
  credits?: { total_credits: number; total_usage: number };
}

/** The part of OpenRouter that costs nothing: sign-in, keys, credit and the list of models. */
export async function startOpenRouterAccount(options: AccountOptions = {}) {
  const key = `sk-or-v1-${randomUUID()}`;
  const challenges = new Map<string, string>();
  const calls: string[] = [];

  async function redeem(incoming: IncomingMessage): Promise<boolean> {
    const { code, code_verifier, code_challenge_method } = (await json(incoming)) as Record<string, string>;
    const challenge = createHash('sha256').update(String(code_verifier)).digest('base64url');
    return code_challenge_method === 'S256' && challenges.get(code) === challenge && challenges.delete(code);
  }

  const server = createServer(async (incoming, response) => {
    const call = `${incoming.method} ${incoming.url}`;
    calls.push(call);
    if (call === 'GET /api/v1/models') {
      const pages = describeServer('openrouter', options.models ?? modelsOf('openrouter'), 200_000, {});
      return sendJson(response, 200, pages['/api/v1/models']);
    }
    if (call === 'POST /api/v1/auth/keys') {
      return (await redeem(incoming))
        ? sendJson(response, 200, { key })
        : sendError(response, 403, 'Invalid code or code_verifier');
    }
    const { authorization } = incoming.headers;
    if (authorization !== `Bearer ${key}`) return sendError(response, 401, `No such key: ${authorization}`);
    if (call === 'GET /api/v1/key')
      return sendJson(response, 200, {
        data: { limit_remaining: null, is_free_tier: false, ...options.key },
      });
    if (call !== 'GET /api/v1/credits') return sendError(response, 404, 'Not Found');
    return options.credits
      ? sendJson(response, 200, { data: options.credits })
      : sendError(response, 403, 'Only management keys can do this');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    env: { OPENROUTER_API_URL: `${origin}/api/v1`, OPENROUTER_API_KEY: key },
    calls,
    /** The user opens the sign-in link and agrees. Gives the code, and where the browser is sent, if anywhere. */
    allow(link: string) {
      const { searchParams: query } = new URL(link);
      if (!link.startsWith(`${origin}/auth?`) || query.get('code_challenge_method') !== 'S256')
        throw new Error(`Not a sign-in link: ${link}`);
      const code = randomUUID();
      challenges.set(code, String(query.get('code_challenge')));
      const callback = query.get('callback_url');
      return { code, redirect: callback && `${callback}?code=${code}` };
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
