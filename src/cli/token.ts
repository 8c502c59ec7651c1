import { randomUUID } from 'node:crypto';
import { ADMIN, type Role } from '../auth/caller.js';
import { signToken } from '../auth/sign-token.js';
import { SetupError } from '../platform/errors.js';
import { commandConfig } from './settings.js';

export interface TokenOptions {
  sub?: string;
  role?: Role[];
  org?: string;
  store?: string;
  email?: string;
  ttl: number;
}

export function token({ sub = randomUUID(), role: roles, ttl, ...claims }: TokenOptions): void {
  const config = commandConfig('JWT_');
  const needsOrg = roles?.some((role) => role !== ADMIN);
  const org = claims.org ?? (needsOrg ? config.JWT_DEFAULT_ORG : undefined);
  if (needsOrg && !org) throw new SetupError('That role works for one merchant: add --org <org>.');
  console.log(signToken(config, { ...claims, sub, roles, org, ttlSeconds: ttl }));
}
