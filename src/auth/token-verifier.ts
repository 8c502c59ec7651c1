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
  private readonly keys: Jwks | SignatureCheck;
  private readonly readCaller: (claims: TokenClaims) => Caller;
  // Keyed by digest, so that an entry's size does not depend on the issuer's tokens.
  private readonly remembered = new LRUCache<string, { caller: Caller; expiresAt: number }>({
    max: MAX_REMEMBERED_TOKENS,
  });

  constructor(config: Config, background: Background) {
    this.readCaller = callerReader(config);
    this.keys = config.JWT_JWKS_URL
      ? this.follow(new Jwks(config.JWT_JWKS_URL), background)
      : signatureCheck(config.JWT_SECRET ?? '', ['HS256']);
  }

  identify(authorization: string | undefined): Identity | Promise<Identity> {
    if (authorization === undefined) return NO_TOKEN;
    const digest = hash('sha256', authorization, 'binary');
    const known = this.remembered.get(digest);
    if (known && Date.now() < known.expiresAt * 1000) return known.caller;

    const token = /^bearer +(.+)$/i.exec(authorization)?.[1];
    if (!token) return NO_TOKEN;
    if (!(this.keys instanceof Jwks)) return this.verify(token, digest, this.keys);
    return this.keys.checkFor(token).then((check) => this.verify(token, digest, check), refusalFor);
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

  /** When the issuer withdraws a key, the tokens that it signed must stop working too. */
  private follow(jwks: Jwks, background: Background): Jwks {
    background.every(KEY_REFRESH_MS, 'Jwks', async () => {
      if (await jwks.refresh()) this.remembered.clear();
    });
    return jwks;
  }
}

function refusalFor(error: unknown): Refusal {
  if (!(error instanceof TokenError || error instanceof InvalidClaim)) throw error;
  return new Refusal('unauthenticated', error.message, {
    headers: { 'www-authenticate': 'Bearer error="invalid_token"' },
  });
}
