import { KeyObject } from 'node:crypto';
import { createDecoder, type Algorithm } from 'fast-jwt';
import { createRemoteJWKSet, errors, type JWSHeaderParameters } from 'jose';
import { LRUCache } from 'lru-cache';
import { Unavailable } from '../platform/errors.js';
import { InvalidClaim } from './claims.js';
import { signatureCheck, type SignatureCheck } from './signature.js';

/** No HMAC: a public key must never serve as a shared secret. */
const ALGORITHMS: Algorithm[] = [
  'RS256',
  'RS384',
  'RS512',
  'PS256',
  'PS384',
  'PS512',
  'ES256',
  'ES384',
  'ES512',
  'EdDSA',
];

/** Tokens with made-up key ids cause at most one fetch in this time. */
const FETCH_COOLDOWN_MS = 1000;

const decode = createDecoder({ complete: true });

/** The issuer's public keys. jose fetches and picks them; fast-jwt checks, as it needs no thread hop. */
export class Jwks {
  private readonly keySet;
  // The tokens of one key share their header, so only the first of them waits for jose.
  private readonly checksByHeader = new LRUCache<string, SignatureCheck>({ max: 100 });
  // Anyone can vary a header, and preparing a key costs more than checking a signature.
  private readonly checksByKey = new WeakMap<object, SignatureCheck>();
  private published: string[] = [];

  constructor(
    url: string,
    private readonly onKeyWithdrawn: () => void,
  ) {
    this.keySet = createRemoteJWKSet(new URL(url), {
      cooldownDuration: FETCH_COOLDOWN_MS,
      timeoutDuration: 2000,
      // Only `refresh` replaces keys that work, so an issuer's outage does not lock buyers out.
      cacheMaxAge: Infinity,
    });
  }

  checkFor(token: string): SignatureCheck | Promise<SignatureCheck> {
    const header = token.slice(0, token.indexOf('.'));
    return this.checksByHeader.get(header) ?? this.findCheck(token, header);
  }

  async refresh(): Promise<void> {
    await this.keySet.reload().catch((cause: unknown) => {
      throw unreadable(cause);
    });
    this.noticeWithdrawals();
  }

  private async findCheck(token: string, encodedHeader: string): Promise<SignatureCheck> {
    const { header } = decode(token) as { header: JWSHeaderParameters };
    const algorithm = ALGORITHMS.find((name) => name === header.alg);
    if (!algorithm) throw new InvalidClaim('The token algorithm is not allowed.');

    const key = await this.keySet(header).catch((cause: unknown) => {
      throw cause instanceof errors.JWKSNoMatchingKey ||
        cause instanceof errors.JWKSMultipleMatchingKeys
        ? new InvalidClaim('The token does not name a key of the issuer.')
        : unreadable(cause);
    });
    this.noticeWithdrawals();

    let check = this.checksByKey.get(key);
    if (!check) {
      const pem = KeyObject.from(key).export({ type: 'spki', format: 'pem' }).toString();
      this.checksByKey.set(key, (check = signatureCheck(pem, [algorithm])));
    }
    this.checksByHeader.set(encodedHeader, check);
    return check;
  }

  private noticeWithdrawals(): void {
    const before = this.published;
    this.published = this.keySet.jwks()?.keys.map((key) => JSON.stringify(key)) ?? [];
    if (before.every((key) => this.published.includes(key))) return;
    this.checksByHeader.clear();
    this.onKeyWithdrawn();
  }
}

function unreadable(cause: unknown): Unavailable {
  return new Unavailable('The keys at JWT_JWKS_URL cannot be read', { cause });
}
