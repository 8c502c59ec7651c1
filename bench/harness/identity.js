import { createPublicKey, generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createSigner } from 'fast-jwt';
import { DATA_DIRECTORY } from './machine.js';

export const CROWD = 200_000;
/** Warm-ups have buyers of their own, so no server has seen a measured token before. */
export const WARM_UP_CROWD = 20_000;
export const ORG = 'acme';

const CLAIMS = { iss: 'https://id.shop.example/', aud: 'flash-sale', expiresIn: '10y' };

/** RSA signing takes about a millisecond a token, so keys and tokens are kept between runs. */
async function kept(name, make) {
  const file = join(DATA_DIRECTORY, name);
  if (!existsSync(file)) {
    console.error(`Making ${name}, once`);
    await mkdir(DATA_DIRECTORY, { recursive: true });
    await writeFile(`${file}.partial`, make());
    await rename(`${file}.partial`, file);
  }
  return file;
}

export const buyerId = (number) => `buyer-${number}`;

async function identityOf(options, crowd, env) {
  const sign = createSigner({ ...CLAIMS, ...options });
  const tokenOf = (sub, claims) => sign({ sub, email: `${sub}@shop.example`, ...claims });
  const file = await kept(`${options.algorithm}-${crowd}.tokens`, () =>
    Array.from({ length: crowd + WARM_UP_CROWD }, (_, n) => `${tokenOf(buyerId(n))}\n`).join(''),
  );
  return {
    env: { ...env, JWT_ISSUER: CLAIMS.iss, JWT_AUDIENCE: CLAIMS.aud },
    crowd,
    tokens: { file, skip: 0 },
    warmUpTokens: { file, skip: crowd },
    tokenOf,
  };
}

export async function sharedSecret() {
  const key = await readFile(
    await kept('HS256.key', () => randomBytes(32).toString('hex')),
    'utf8',
  );
  return identityOf({ algorithm: 'HS256', key }, CROWD, { JWT_SECRET: key });
}

/** An identity provider on loopback, which lives as long as this process. */
export async function jwks(crowd) {
  const newKey = () => generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey;
  const file = await kept('RS256.key', () => newKey().export({ type: 'pkcs8', format: 'pem' }));
  const key = await readFile(file, 'utf8');
  const jwk = { ...createPublicKey(key).export({ format: 'jwk' }), kid: 'bench', alg: 'RS256' };

  const provider = createServer((_request, response) => {
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ keys: [jwk] }));
  });
  await once(provider.listen(0, '127.0.0.1').unref(), 'listening');
  const JWT_JWKS_URL = `http://127.0.0.1:${provider.address().port}/jwks.json`;
  return identityOf({ algorithm: jwk.alg, kid: jwk.kid, key }, crowd, { JWT_JWKS_URL });
}
