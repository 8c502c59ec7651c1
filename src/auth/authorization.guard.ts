import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { accessRuleOf } from '../platform/http/access-rule.js';
import { Refusal } from '../platform/http/refusal.js';
import { ADMIN, Caller } from './caller.js';

const NO_RULE = new Refusal('forbidden', 'This route does not say who may call it.');

/** Enforces the route's access rule, and says who may keep the response. */
@Injectable()
export class AuthorizationGuard implements CanActivate {
  canActivate(context: ExecutionContext): true | Promise<never> {
    const rule = accessRuleOf(context.getHandler());
    const reply = context.getArgByIndex<FastifyReply>(1);
    switch (rule?.kind) {
      case undefined:
        return NO_RULE.halt(reply);
      case 'unguarded':
        return true;
      case 'public':
        void reply.header('cache-control', 'public, max-age=1');
        return true;
      case 'signed-in': {
        const { identity = NO_RULE } = context.getArgByIndex<FastifyRequest>(0);
        const refusal =
          identity instanceof Caller ? checkRoles(identity, rule.anyRoleOf) : identity;
        void reply.header('cache-control', 'no-store');
        return refusal ? refusal.halt(reply) : true;
      }
    }
  }
}

function checkRoles(caller: Caller, anyRoleOf?: readonly string[]): Refusal | undefined {
  if (!anyRoleOf) return undefined;
  const held = caller.roles.filter((role) => anyRoleOf.includes(role));
  if (held.length === 0) {
    return new Refusal('forbidden', `This route needs the role ${anyRoleOf.join(' or ')}.`);
  }
  if (caller.org === null && !held.includes(ADMIN)) {
    return new Refusal('forbidden', 'This route needs a token that names an organization.');
  }
  return undefined;
}
