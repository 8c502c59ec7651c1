import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { accessRuleOf } from './access-rule.js';
import { unavailable } from './refusal.js';

const OVERLOADED = unavailable('This replica is overloaded.');

/** A turn is too full only past both: a long pause alone, or a large quick burst, sheds nothing. */
const MAX_TURN_REQUESTS = 1024;
const MAX_TURN_MS = 100;

/**
 * Node reads every waiting request in one turn of its event loop, so a turn's length is the
 * queue's. Refusing the tail of an overlong turn bounds the work in hand and everyone's wait.
 */
@Injectable()
export class OverloadGuard implements CanActivate {
  private turnRequests = 0;
  private turnBeganAt = 0;

  canActivate(context: ExecutionContext): true | Promise<never> {
    if (this.turnRequests++ === 0) {
      this.turnBeganAt = performance.now();
      setImmediate(() => (this.turnRequests = 0));
    }
    const admitted =
      this.turnRequests <= MAX_TURN_REQUESTS ||
      performance.now() - this.turnBeganAt < MAX_TURN_MS ||
      accessRuleOf(context.getHandler())?.kind === 'unguarded';
    return admitted || OVERLOADED.halt(context.getArgByIndex<FastifyReply>(1));
  }
}
