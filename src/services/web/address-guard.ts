import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { buildConnector } from 'undici';
import { UserError } from '../../core/errors.ts';

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');

export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  if (parsed instanceof ipaddr.IPv6) {
    // On an IPv6-only network every IPv4 site is reached through this prefix.
    if (parsed.match(NAT64)) return isPublicAddress(parsed.toByteArray().slice(12).join('.'));
    if (!parsed.match(GLOBAL_IPV6)) return false;
  }
  return parsed.range() === 'unicast';
}

export function hostAndPort(url: { protocol: string; hostname: string; port: string }): string {
  const host = isIP(url.hostname) === 6 ? `[${url.hostname}]` : url.hostname;
  return `${host}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
}

/**
 * Connects only to public addresses and to the `allowed` host:port pairs. The address that is checked is
 * the one that the socket gets, so a name cannot pass the check and then resolve to something else.
 */
export function guardedConnector(allowed: readonly string[], timeoutMs: number): buildConnector.connector {
  return (options, callback) => {
    const target = hostAndPort(options);
    const connect = (more = {}) => buildConnector({ timeout: timeoutMs, ...more })(options, callback);
    if (allowed.some((pair) => pair.toLowerCase() === target)) return connect();

    const refusal = new UserError(
      `${target} is a private or local address (to read from it, add ${target} to CODDE_FETCH_ALLOW)`,
    );
    if (isIP(options.hostname))
      return isPublicAddress(options.hostname) ? connect() : callback(refusal, null);
    connect({ lookup: publicLookup(refusal) });
  };
}

function publicLookup(refusal: Error): LookupFunction {
  return (hostname, options, callback) => {
    lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error) return callback(error, []);
      const addresses = found.filter(({ address }) => isPublicAddress(address));
      const [first] = addresses;
      if (!first) callback(refusal, []);
      else if (options.all) callback(null, addresses);
      else callback(null, first.address, first.family);
    });
  };
}
