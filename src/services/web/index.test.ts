import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startWeb, type WebStandIn } from '../../../test/stand-ins/web.ts';
import { parseConfig } from '../../core/config.ts';
import { LIMITS } from '../reading/limits.ts';
import { createWeb, type FetchLimits } from './index.ts';

const MB = 2 ** 20;
let site: WebStandIn;
beforeAll(async () => {
  site = await startWeb();
});
afterAll(() => site.close());

function get(url: string, limits: Partial<FetchLimits> = {}, signal = new AbortController().signal) {
  const web = createWeb(parseConfig(site.env), { ...LIMITS, ...limits });
  return web.visit(signal).get(url).finally(web.close);
}

describe('size', () => {
  it('refuses by the declared length, without waiting for the body', async () => {
    const url = site.route('/huge', (_, response) => {
      response.writeHead(200, { 'content-length': LIMITS.maxBytes + 1 }).flushHeaders();
    });
    await expect(get(url)).rejects.toThrow('it is larger than the limit of 64 MB');
  });

  it('hangs up on a body that passes the limit and has no end', async () => {
    let hungUp = false;
    const url = site.route('/endless', (_, response) => {
      response.on('close', () => (hungUp = true)).write(Buffer.alloc(2 * MB));
    });
    await expect(get(url, { maxBytes: MB })).rejects.toThrow('larger than the limit of 1 MB');
    await expect.poll(() => hungUp).toBe(true);
  });

  it('counts a compressed body as it unfolds', async () => {
    const url = site.route('/packed', {
      headers: { 'content-encoding': 'gzip' },
      body: gzipSync(Buffer.alloc(2 * MB)),
    });
    expect((await get(url, { maxBytes: 2 * MB })).bytes?.length).toBe(2 * MB);
    await expect(get(url, { maxBytes: MB })).rejects.toThrow('larger than the limit');
  });
});

describe('redirects', () => {
  it('follows ten and no more', async () => {
    site.route('/hop/0', 'Arrived');
    for (let hop = 1; hop <= 11; hop++) site.redirect(`/hop/${hop}`, `${hop - 1}`);
    expect((await get(site.url('/hop/10'))).url).toBe(site.url('/hop/0'));
    await expect(get(site.url('/hop/11'))).rejects.toThrow('the link redirects more than 10 times');
  });

  it('returns a cookie that is set on the way, as publishers require', async () => {
    const url = site.route('/gate', ({ headers }) =>
      headers.cookie === 'seen=1'
        ? { body: 'Inside' }
        : { status: 302, headers: { location: '/gate', 'set-cookie': 'seen=1' } },
    );
    expect(String((await get(url)).bytes)).toBe('Inside');
  });

  it('follows an address written in UTF-8', async () => {
    const target = site.route('/mar%C3%A9e', 'Tide');
    const url = site.redirect('/accent', Buffer.from('/marée').toString('latin1'));
    expect((await get(url)).url).toBe(target);
  });
});

describe('time', () => {
  it('gives up on a server that says nothing', async () => {
    const url = site.route('/silent', () => undefined);
    await expect(get(url, { silenceMs: 50 })).rejects.toThrow('did not answer in time');
  });

  it('gives up on a download that never ends', async () => {
    const url = site.route('/slow', (_, response) => void response.write('Once upon'));
    await expect(get(url, { downloadMs: 100 })).rejects.toThrow('the download took more than 0.1 seconds');
  });

  it('stops when its caller does', async () => {
    const caller = new AbortController();
    const url = site.route('/left', () => void caller.abort(new Error('Stopped')));
    await expect(get(url, {}, caller.signal)).rejects.toThrow(/^Stopped$/);
  });
});

describe('failures', () => {
  it.each([
    [401, {}, 'the site asks for a login (HTTP 401)'],
    [403, {}, 'the site refuses access (HTTP 403)'],
    [403, { 'cf-mitigated': 'challenge' }, 'the site asks for a captcha (HTTP 403)'],
    [404, {}, 'the page was not found (HTTP 404)'],
    [503, {}, 'the site is having trouble (HTTP 503)'],
  ])('explains HTTP %i %j', async (status, headers, reason) => {
    await expect(get(site.route('/status', { status, headers }))).rejects.toThrow(reason);
  });

  it('does not pass off half a body as the whole', async () => {
    const url = site.route('/half', (_, response) => {
      response.writeHead(200, { 'content-length': 100 }).write('Half', () => response.destroy());
    });
    await expect(get(`${url}?token=hush`)).rejects.toThrow(/^127\.0\.0\.1:\d+ broke off the connection$/);
  });
});
