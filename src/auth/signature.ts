import { createVerifier, type Algorithm } from 'fast-jwt';
import type { TokenClaims } from './claims.js';

/** Checks a token's signature and expiry, and gives its claims. Throws a `TokenError` otherwise. */
export type SignatureCheck = (token: string) => TokenClaims;

export function signatureCheck(key: string, algorithms: Algorithm[]): SignatureCheck {
  return createVerifier({ key, algorithms, requiredClaims: ['sub', 'exp'], ignoreNotBefore: true });
}
