import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startWeb, type WebStandIn } from '../../../test/stand-ins/web.ts';
import { parseConfig } from '../../core/config.ts';
import { LIMITS } from '../reading/limits.ts';
import { isPublicAddress } from './address-guard.ts';
import { createWeb, type Web } from './index.ts';

describe('classes of address', () => {
  it.each([
    ['loopback', '127.0.0.1 127.255.0.9 ::1'],
    ['unspecified', '0.0.0.0 0.1.2.3 ::'],
    ['private', '10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 fc00::1 fd12::1 fec0::1'],
    ['link-local', '169.254.0.1 fe80::1 fe80::1%eth0'],
    ['carrier-grade NAT', '100.64.0.1 100.127.255.255'],
    ['multicast, broadcast and reserved', '224.0.0.1 255.255.255.255 240.0.0.1 198.18.0.1 ff02::1'],
    ['private IPv4 inside IPv6', '::ffff:10.0.0.1 ::ffff:7f00:1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::'],
    ['malformed', 'nonsense 300.1.1.1'],
  ])('refuses %s addresses', (_, addresses) => {
    expect(addresses.split(' ').filter(isPublicAddress)).toEqual([]);
  });

  it.each(['11.0.0.1', '172.32.0.1', '100.128.0.1', '2a00::1', '::ffff:11.0.0.1', '64:ff9b::b00:1'])(
    'accepts %s',
    (address) => expect(isPublicAddress(address)).toBe(true),
  );
});

describe('connecting', () => {
  let allowed: WebStandIn;
  let closed: WebStandIn;
  let web: Web;
  const get = (url: string, client = web) => client.visit(new AbortController().signal).get(url);

  beforeAll(async () => {
    [allowed, closed] = await Promise.all([startWeb(), startWeb()]);
    closed.route('/diary', 'Not for the bot');
    web = createWeb(parseConfig(allowed.env), LIMITS);
  });
  afterAll(() => Promise.all([web.close(), allowed.close(), closed.close()]));

  it('refuses another port of an allowed host, and names the setting that allows it', async () => {
    const { host } = new URL(closed.url('/'));
    await expect(get(closed.url('/diary'))).rejects.toThrow(
      `${host} is a private or local address (to read from it, add ${host} to CODDE_FETCH_ALLOW)`,
    );
    expect(closed.connections()).toBe(0);
  });

  it.each(['localhost', '2130706433', '0x7f.1', '127.1', '[::ffff:127.0.0.1]'])(
    'refuses the same server written as %s',
    async (host) => {
      await expect(get(closed.url('/diary').replace('127.0.0.1', host))).rejects.toThrow('private or local');
      expect(closed.connections()).toBe(0);
    },
  );

  it.each([301, 302, 303, 307, 308])('checks the target of a %i at the end of a chain', async (status) => {
    const start = allowed.redirect('/first', allowed.redirect('/second', closed.url('/diary'), status));
    await expect(get(start)).rejects.toThrow('private or local');
    expect(allowed.requests.at(-1)?.path).toBe('/second');
    expect(closed.connections()).toBe(0);
  });

  it('follows no redirect out of the web', async () => {
    await expect(get(allowed.redirect('/inline', 'data:text/plain,hello'))).rejects.toThrow('only http and');
  });

  it('reads from a private server once it is allowed', async () => {
    const wiki = await startWeb();
    const client = createWeb(
      parseConfig({ ...allowed.env, CODDE_FETCH_ALLOW: wiki.env.CODDE_FETCH_ALLOW }),
      LIMITS,
    );
    const { bytes } = await get(wiki.route('/page', 'Welcome'), client).finally(() =>
      Promise.all([client.close(), wiki.close()]),
    );
    expect(String(bytes)).toBe('Welcome');
    expect(wiki.connections()).toBe(1);
  });
});
