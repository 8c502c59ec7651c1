import { type JsonWebKey, createPublicKey } from 'node:crypto';
import {
  type CanActivate,
  type ExecutionContext,
  Injectable,
  type Type,
  UnauthorizedException,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { createVerifier } from 'fast-jwt';
import type { FastifyRequest } from 'fastify';
import type { Buyer } from './bodies.js';
import { HOST, PORT, setting } from './settings.js';

export type SignedIn = FastifyRequest & { user: Buyer };

/** A JWKS is read once, at boot: parsing the key for each request would be far slower. */
async function verificationKey() {
  const url = process.env.JWT_JWKS_URL;
  if (!url) return setting('JWT_SECRET');
  const { keys } = (await (await fetch(url)).json()) as { keys: [JsonWebKey] };
  return createPublicKey({ key: keys[0], format: 'jwk' }).export({ type: 'spki', format: 'pem' });
}

const verify = createVerifier({
  key: await verificationKey(),
  requiredClaims: ['sub', 'exp'],
  allowedIss: process.env.JWT_ISSUER,
  allowedAud: process.env.JWT_AUDIENCE,
  cache: 50_000,
});

@Injectable()
export class AuthGuard implements CanActivate {
  canActivate(context: ExecutionContext) {
    const request = context.switchToHttp().getRequest<SignedIn>();
    try {
      request.user = verify(request.headers.authorization?.slice('Bearer '.length) ?? '') as Buyer;
      return true;
    } catch {
      throw new UnauthorizedException();
    }
  }
}

export async function serve(module: Type) {
  const app = await NestFactory.create(module, new FastifyAdapter(), { logger: ['error'] });
  await app.listen(PORT, HOST);
}
