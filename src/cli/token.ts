import { randomUUID } from 'node:crypto';
import { signToken } from '../auth/sign-token.js';
import { SetupError } from '../platform/errors.js';
import type { RoleName } from './arguments.js';
import { commandConfig } from './settings.js';

export interface TokenOptions {
  sub?: string;
  role?: RoleName[];
  org?: string;
  store?: string;
  email?: string;
  ttl: number;
}

export function token({ sub = randomUUID(), role, ttl, ...claims }: TokenOptions): void {
  const config = commandConfig('JWT_');
  const needsOrg = role?.some((name) => name !== 'admin');
  const org = claims.org ?? (needsOrg ? config.JWT_DEFAULT_ORG : undefined);
  if (needsOrg && !org) throw new SetupError('That role works for one merchant: add --org <org>.');
  const roles = role?.map((name) => `flash-sale:${name}`);
  console.log(signToken(config, { ...claims, sub, roles, org, ttlSeconds: ttl }));
}
