import { createSigner } from 'fast-jwt';
import type { Config } from '../platform/config/config.js';
import { SetupError } from '../platform/errors.js';
import type { TokenClaims } from './claims.js';
import { pathOf } from './json-pointer.js';

export interface TokenRequest {
  readonly sub: string;
  readonly roles?: readonly string[];
  readonly org?: string;
  readonly store?: string;
  readonly email?: string;
  readonly ttlSeconds: number;
}

const signers = new WeakMap<Config, (claims: TokenClaims) => string>();

/** Mints a token that a service with these settings accepts. No route does this. */
export function signToken(config: Config, request: TokenRequest): string {
  if (!config.JWT_SECRET) {
    throw new SetupError('Minting a token needs JWT_SECRET or JWT_SECRET_FILE, not JWT_JWKS_URL.');
  }
  const sign = signers.get(config) ?? createSigner({ key: config.JWT_SECRET, algorithm: 'HS256' });
  signers.set(config, sign);

  const { sub, email, ttlSeconds } = request;
  const exp = Math.floor(Date.now() / 1000) + ttlSeconds;
  const claims: TokenClaims = { sub, email, exp, iss: config.JWT_ISSUER };
  place(claims, pathOf(config.JWT_AUDIENCE_CLAIM), config.JWT_AUDIENCE);
  place(claims, pathOf(config.JWT_ROLES_CLAIM), request.roles);
  place(claims, pathOf(config.JWT_ORG_CLAIM), request.org);
  place(claims, pathOf(config.JWT_STORE_CLAIM), request.store);
  return sign(claims);
}

function place(claims: TokenClaims, [name = '', ...rest]: string[], value: unknown): void {
  if (value === undefined) return;
  if (rest.length === 0) claims[name] = value;
  else place((claims[name] ??= {}) as TokenClaims, rest, value);
}
