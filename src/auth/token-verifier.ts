import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { TokenError } from 'fast-jwt';
import { LRUCache } from 'lru-cache';
import { Background } from '../platform/async/background.js';
import { Config } from '../platform/config/config.js';
import { Refusal } from '../platform/http/refusal.js';
import type { Caller } from './caller.js';
import { InvalidClaim, callerReader, type TokenClaims } from './claims.js';
import { Jwks } from './jwks.js';
import { signatureCheck, type SignatureCheck } from './signature.js';

const MAX_REMEMBERED_TOKENS = 250_000;
const KEY_REFRESH_MS = 60_000;

const NO_TOKEN = new Refusal('unauthenticated', 'Send a token as "Authorization: Bearer <JWT>".', {
  headers: { 'www-authenticate': 'Bearer' },
});

export type Identity = Caller | Refusal;

/** Turns an Authorization header into a caller. A token is verified once, not on every click. */
@Injectable()
export class TokenVerifier {
  private readonly checkFor: (token: string) => SignatureCheck | Promise<SignatureCheck>;
  private readonly readCaller: (claims: TokenClaims) => Caller;
  // Keyed by digest, so that an entry's size does not depend on the issuer's tokens.
  private readonly remembered = new LRUCache<string, { caller: Caller; expiresAt: number }>({
    max: MAX_REMEMBERED_TOKENS,
  });

  constructor(config: Config, background: Background) {
    this.readCaller = callerReader(config);
    if (config.JWT_JWKS_URL) {
      // When the issuer withdraws a key, the tokens that it signed must stop working too.
      const jwks = new Jwks(config.JWT_JWKS_URL, () => this.remembered.clear());
      background.every(KEY_REFRESH_MS, 'Jwks', () => jwks.refresh());
      this.checkFor = (token) => jwks.checkFor(token);
    } else {
      const check = signatureCheck(config.JWT_SECRET ?? '', ['HS256']);
      this.checkFor = () => check;
    }
  }

  identify(authorization: string | undefined): Identity | Promise<Identity> {
    if (authorization === undefined) return NO_TOKEN;
    const digest = hash('sha256', authorization, 'binary');
    const known = this.remembered.get(digest);
    if (known && Date.now() < known.expiresAt * 1000) return known.caller;

    const token = /^bearer +(.+)$/i.exec(authorization)?.[1];
    if (!token) return NO_TOKEN;
    const check = this.checkFor(token);
    return check instanceof Promise
      ? check.then((found) => this.verify(token, digest, found), refusalFor)
      : this.verify(token, digest, check);
  }

  private verify(token: string, digest: string, check: SignatureCheck): Identity {
    try {
      const claims = check(token);
      const caller = this.readCaller(claims);
      this.remembered.set(digest, { caller, expiresAt: Number(claims.exp) });
      return caller;
    } catch (error) {
      return refusalFor(error);
    }
  }
}

function refusalFor(error: unknown): Refusal {
  if (!(error instanceof TokenError || error instanceof InvalidClaim)) throw error;
  return new Refusal('unauthenticated', error.message, {
    headers: { 'www-authenticate': 'Bearer error="invalid_token"' },
  });
}
