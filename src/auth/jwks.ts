import { KeyObject } from 'node:crypto';
import { createDecoder, type Algorithm } from 'fast-jwt';
import { createRemoteJWKSet, errors, type JWSHeaderParameters } from 'jose';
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
  private readonly checks = new WeakMap<object, SignatureCheck>();
  private trusted = new Set<string>();

  constructor(url: string) {
    this.keySet = createRemoteJWKSet(new URL(url), {
      cooldownDuration: FETCH_COOLDOWN_MS,
      timeoutDuration: 2000,
      // Only `refresh` replaces keys that work, so an issuer's outage does not lock buyers out.
      cacheMaxAge: Infinity,
    });
  }

  async checkFor(token: string): Promise<SignatureCheck> {
    const { header } = decode(token) as { header: JWSHeaderParameters };
    const algorithm = ALGORITHMS.find((name) => name === header.alg);
    if (!algorithm) throw new InvalidClaim('The token algorithm is not allowed.');

    const key = await this.keySet(header).catch((cause: unknown) => {
      throw cause instanceof errors.JWKSNoMatchingKey ||
        cause instanceof errors.JWKSMultipleMatchingKeys
        ? new InvalidClaim('The token does not name a key of the issuer.')
        : unreadable(cause);
    });

    let check = this.checks.get(key);
    if (!check) {
      const pem = KeyObject.from(key).export({ type: 'spki', format: 'pem' }).toString();
      this.checks.set(key, (check = signatureCheck(pem, [algorithm])));
      for (const published of this.published()) this.trusted.add(published);
    }
    return check;
  }

  /** Fetches the keys again, and tells whether one that was in use has been withdrawn. */
  async refresh(): Promise<boolean> {
    await this.keySet.reload().catch((cause: unknown) => {
      throw unreadable(cause);
    });
    const published = this.published();
    const anyWithdrawn = [...this.trusted].some((key) => !published.includes(key));
    this.trusted = new Set(published);
    return anyWithdrawn;
  }

  private published(): string[] {
    return this.keySet.jwks()?.keys.map((key) => JSON.stringify(key)) ?? [];
  }
}

function unreadable(cause: unknown): Unavailable {
  return new Unavailable('The keys at JWT_JWKS_URL cannot be read', { cause });
}
