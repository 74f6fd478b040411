import { lookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { z } from 'zod';

export type AddressRule = (address: string) => boolean;

// The list also matches an IPv4 address in its IPv6 form.
const LINK_LOCAL = new BlockList();
LINK_LOCAL.addSubnet('169.254.0.0', 16);
LINK_LOCAL.addSubnet('fe80::', 10, 'ipv6');
// The IPv4 range behind NAT64.
LINK_LOCAL.addSubnet('64:ff9b::a9fe:0', 112, 'ipv6');
// What stands for it at AWS and Google over IPv6, and at Alibaba.
LINK_LOCAL.addAddress('fd00:ec2::254', 'ipv6');
LINK_LOCAL.addAddress('fd20:ce::254', 'ipv6');
LINK_LOCAL.addAddress('100.100.100.200');

/** Clouds hand out a machine's credentials at such addresses. A host name is not one until it is resolved. */
export function isLinkLocal(address: string): boolean {
  const family = isIP(address);
  return family !== 0 && LINK_LOCAL.check(address, family === 4 ? 'ipv4' : 'ipv6');
}

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export class ForbiddenAddress extends Error {
  override readonly name = 'ForbiddenAddress';

  constructor(host: string) {
    super(`${host} leads to a link-local address, which Goldtrace does not call.`);
  }
}

/** Checks the very addresses that the connection will use, so that a name cannot change in between. */
export function lookupExcept(isForbidden: AddressRule): LookupFunction {
  return (host, options, done) =>
    lookup(host, options, (error, found: string | { address: string; family: number }[], family) => {
      const addresses = error ? [] : typeof found === 'string' ? [found] : found.map(({ address }) => address);
      done(addresses.some(isForbidden) ? new ForbiddenAddress(host) : error, found, family);
    });
}

/** A URL that the server may be told to call. */
export const OutboundUrl = z
  .url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://', abort: true })
  .max(2000)
  .refine((url) => !isLinkLocal(hostOf(new URL(url))), 'cannot be a link-local address');

/** Without the parts that may hold credentials. */
export function shownUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** What limits count by. One IPv6 subscriber has 2^64 addresses, and some proxies add a port. */
export function networkOf(client: string): string {
  const address = /^\[(.*)\]/.exec(client)?.[1] ?? client.replace(/^(?:::ffff:)?(\d+\.[\d.]+)(?::\d+)?$/i, '$1');
  if (isIP(address) !== 6) return address;
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  const prefix = groups.slice(0, 4).map((group) => parseInt(group, 16).toString(16));
  return `${prefix.join(':')}::/64`;
}
