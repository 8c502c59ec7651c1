import { randomBytes } from 'node:crypto';

/** In hex, so that it needs no escaping in a URL or a configuration file. */
export function newSecret(): string {
  return randomBytes(32).toString('hex');
}
