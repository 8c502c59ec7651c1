import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { accessRuleOf } from '../platform/http/access-rule.js';
import { TokenVerifier, type Identity } from './token-verifier.js';

/** Finds out who is calling, and refuses nobody: a bad token must meet the rate limit first. */
@Injectable()
export class AuthenticationGuard implements CanActivate {
  constructor(private readonly tokens: TokenVerifier) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    if (accessRuleOf(context.getHandler())?.kind !== 'signed-in') return true;
    const request = context.getArgByIndex<FastifyRequest>(0);
    const identity = this.tokens.identify(request.headers.authorization);
    return identity instanceof Promise
      ? identity.then((verified) => admit(request, verified))
      : admit(request, identity);
  }
}

function admit(request: FastifyRequest, identity: Identity): true {
  request.identity = identity;
  return true;
}
