import type { Config } from '../platform/config/config.js';
import { isText } from '../platform/http/fields.js';
import { MAX_ID_LENGTH } from '../platform/http/limits.js';
import { Caller, ROLES, type Role } from './caller.js';
import { pathOf } from './json-pointer.js';

export type TokenClaims = Record<string, unknown>;

export class InvalidClaim extends Error {}

const NO_ROLES: readonly Role[] = [];

/** Many issuers set `nbf` to their own now. Only `nbf` gets this leeway: an expiry is exact. */
const ISSUER_CLOCK_LEAD_SECONDS = 30;

/** Makes the function that reads a caller from verified claims, wherever this issuer puts them. */
export function callerReader(config: Config): (claims: TokenClaims) => Caller {
  const audienceIn = claimAt(config.JWT_AUDIENCE_CLAIM);
  const rolesIn = claimAt(config.JWT_ROLES_CLAIM);
  const orgIn = claimAt(config.JWT_ORG_CLAIM);
  const storeIn = claimAt(config.JWT_STORE_CLAIM);

  return (claims) => {
    if (Number(claims.nbf) > Date.now() / 1000 + ISSUER_CLOCK_LEAD_SECONDS) {
      throw new InvalidClaim('The token is not active yet.');
    }
    if (config.JWT_ISSUER && claims.iss !== config.JWT_ISSUER) {
      throw new InvalidClaim('The token is from another issuer.');
    }
    if (config.JWT_AUDIENCE && !names(audienceIn(claims), config.JWT_AUDIENCE)) {
      throw new InvalidClaim('The token is for another audience.');
    }
    const id = identifier('sub', claims.sub);
    const roles = ourRoles(rolesIn(claims));
    if (roles.length === 0) return new Caller(id, verifiedEmail(claims), NO_ROLES, null, null);

    // A claim that is there but unreadable is refused: ignoring a store would widen the caller.
    const org = orgIn(claims) ?? config.JWT_DEFAULT_ORG;
    const store = storeIn(claims);
    return new Caller(
      id,
      verifiedEmail(claims),
      roles,
      org === undefined ? null : identifier('org', org),
      store === undefined ? null : identifier('store', store),
    );
  };
}

function claimAt(pointer: string): (claims: TokenClaims) => unknown {
  const path = pathOf(pointer);
  return (claims) =>
    path.reduce<unknown>((value, name) => (value as TokenClaims | undefined)?.[name], claims) ??
    undefined;
}

function names(claim: unknown, name: string): boolean {
  return Array.isArray(claim) ? claim.includes(name) : claim === name;
}

function ourRoles(claim: unknown): readonly Role[] {
  const listed: unknown = typeof claim === 'string' ? claim.split(/\s+/) : claim;
  return Array.isArray(listed) ? ROLES.filter((role) => listed.includes(role)) : NO_ROLES;
}

function identifier(name: string, claim: unknown): string {
  // Keycloak wraps an attribute in a list, and some issuers number their users.
  const value: unknown = Array.isArray(claim) && claim.length === 1 ? claim[0] : claim;
  if (Number.isSafeInteger(value)) return String(value);
  if (isText(value)) return value;
  throw new InvalidClaim(`The ${name} claim must be text of 1 to ${MAX_ID_LENGTH} characters.`);
}

function verifiedEmail({ email, email_verified: verified }: TokenClaims): string | null {
  // Cognito sends the flag as a string.
  return isText(email) && verified !== false && verified !== 'false' ? email : null;
}
