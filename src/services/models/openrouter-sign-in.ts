import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { z } from 'zod';
import { unlessAborted } from '../../core/abort.ts';
import type { Config } from '../../core/config.ts';
import { UserError } from '../../core/errors.ts';
import { hasStatus, unreachable, withServer } from './probe.ts';

const grantSchema = z.object({ key: z.string().min(1) });

const codeIn = (text: string) => new URLSearchParams(/\?([^#]*)/.exec(text)?.[1]).get('code');

/** Where the browser comes back to. The path is random, so that no other page can hand in a code. */
async function listenForBrowser(onCode: (code: string) => void) {
  const path = `/${randomBytes(12).toString('hex')}`;
  const server = createServer(({ url = '' }, response) => {
    const code = url.startsWith(`${path}?`) && codeIn(url);
    response.writeHead(code ? 200 : 404, {
      'content-type': 'text/plain; charset=utf-8',
      connection: 'close',
    });
    response.end(code ? 'You can close this tab and go back to codde.' : 'This is not a sign-in for codde.');
    if (code) onCode(code);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://localhost:${(server.address() as AddressInfo).port}${path}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** OpenRouter's PKCE flow. Unless it `callsBack`, its page shows the code for the user to paste. */
export async function beginSignIn(config: Config, { callsBack }: { callsBack: boolean }) {
  const verifier = randomBytes(32).toString('base64url');
  let onCode: ((code: string) => void) | undefined;
  const callback = callsBack ? await listenForBrowser((code) => onCode?.(code)) : undefined;
  const query = new URLSearchParams({
    ...(callback && { callback_url: callback.url }),
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
    key_label: 'codde',
  });

  return {
    url: `${config.OPENROUTER_API_URL.replace(/\/api\/v1$/, '')}/auth?${query}`,

    nextCallback: () =>
      new Promise<string>((resolve) => {
        onCode = resolve;
      }),

    /** Takes the code, or the address that the browser ended at, and gives the key. */
    async exchange(answer: string, signal: AbortSignal): Promise<string> {
      const body = { code: codeIn(answer) ?? answer, code_verifier: verifier, code_challenge_method: 'S256' };
      const keyless = { ...config, LLM_BASE_URL: undefined, OPENROUTER_API_KEY: undefined };
      try {
        const grant = withServer(keyless, (server) => server.sdk.post('/auth/keys', { body, signal }));
        return grantSchema.parse(await unlessAborted(grant, signal)).key;
      } catch (error) {
        throw new UserError(
          hasStatus(error, 400, 401, 403, 409)
            ? 'OpenRouter refused the code. One works once, for ten minutes: open the link again for another.'
            : unreachable(keyless, error),
        );
      }
    },

    close: () => callback?.close(),
  };
}
