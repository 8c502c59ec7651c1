import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Caller } from '../auth/caller.js';
import { accessRuleOf } from '../platform/http/access-rule.js';
import { Refusal, unavailable } from '../platform/http/refusal.js';
import { clientAddress } from './client-address.js';
import { Limiters } from './limiters.js';
import type { Policy, Verdict } from './policy.js';

const RATE_LIMITED = new Refusal('rate_limited', 'Too many requests. Wait for Retry-After.');
const UNCOUNTED = unavailable('Redis did not answer.');

/** The route is refused while Redis is away, rather than limited by each replica alone. */
export const ExactLimitOnly = Reflector.createDecorator<void, true>({ transform: () => true });

@Injectable()
export class RateLimitGuard implements CanActivate {
  constructor(
    private readonly limiters: Limiters,
    private readonly reflector: Reflector,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    if (accessRuleOf(context.getHandler())?.kind === 'unguarded') return true;

    const request = context.getArgByIndex<FastifyRequest>(0);
    const caller = request.identity instanceof Caller ? request.identity : undefined;
    const { buyer, staff, anonymous } = this.limiters;
    const limiter = caller ? (caller.roles.length > 0 ? staff : buyer) : anonymous;

    const verdict = limiter.take(caller ? caller.id : clientAddress(request));
    return verdict instanceof Promise
      ? verdict.then((counted) => this.apply(counted, limiter.policy, context))
      : this.apply(verdict, limiter.policy, context);
  }

  private apply(
    { remaining, resetMs, isLocal }: Verdict,
    policy: Policy,
    context: ExecutionContext,
  ): true | Promise<never> {
    const reply = context.getArgByIndex<FastifyReply>(1);
    if (isLocal && this.reflector.get(ExactLimitOnly, context.getHandler())) {
      return UNCOUNTED.halt(reply);
    }

    const resetSeconds = Math.min(Math.max(Math.ceil(resetMs / 1000), 1), policy.windowSeconds);
    void reply
      .header('ratelimit-policy', policy.header)
      .header('ratelimit', `"${policy.name}";r=${Math.max(remaining, 0)};t=${resetSeconds}`);
    return remaining >= 0 || RATE_LIMITED.halt(reply.header('retry-after', resetSeconds));
  }
}
