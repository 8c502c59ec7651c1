import { isIP } from 'node:net';
import type { FastifyRequest } from 'fastify';
import ipaddr from 'ipaddr.js';

/** Some balancers forward the client's port too, which changes with every connection. */
const WITH_PORT = /^(?:\[(.+)\]|([\d.]+))(?::\d+)?$/;

/** The bucket of an anonymous caller. Fastify reads forwarded headers from trusted proxies only. */
export function clientAddress({ ip, socket }: FastifyRequest): string {
  if (isIP(ip) === 4) return ip;
  if (!socket.remoteAddress) return 'closed';
  const forwarded = ip.replace(WITH_PORT, '$1$2');
  const address = ipaddr.process(ipaddr.isValid(forwarded) ? forwarded : socket.remoteAddress);
  // One subscriber commonly holds a whole /64.
  return 'parts' in address
    ? `${address.parts
        .slice(0, 4)
        .map((part) => part.toString(16))
        .join(':')}::/64`
    : address.toString();
}
