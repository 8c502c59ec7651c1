import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { AcceptQueue } from './accept-queue.js';
import { accessRuleOf } from './access-rule.js';
import { unavailable } from './refusal.js';

const OVERLOADED = unavailable('This replica is overloaded.');

/** A turn is too full only past both: a long pause alone, or a large quick burst, sheds nothing. */
const MAX_TURN_REQUESTS = 1024;
const MAX_TURN_MS = 100;

/** Refused at once, clients that ignore Retry-After would come straight back and fill the turn. */
const REFUSAL_DELAY_MS = 250;

/**
 * Node reads every waiting request in one turn of its event loop, so a turn's length is the
 * queue's. Refusing the tail of an overlong turn bounds the work in hand and everyone's wait.
 */
@Injectable()
export class OverloadGuard implements CanActivate {
  private turnRequests = 0;
  private turnBeganAt = 0;

  constructor(private readonly acceptQueue: AcceptQueue) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    if (accessRuleOf(context.getHandler())?.kind === 'unguarded') return true;
    if (!this.fitsInTurn()) return this.shed(context.getArgByIndex<FastifyReply>(1));
    return this.acceptQueue.emptying ?? true;
  }

  private fitsInTurn(): boolean {
    if (this.turnRequests++ === 0) {
      this.turnBeganAt = performance.now();
      setImmediate(() => (this.turnRequests = 0));
    }
    return (
      this.turnRequests <= MAX_TURN_REQUESTS || performance.now() - this.turnBeganAt < MAX_TURN_MS
    );
  }

  private async shed(reply: FastifyReply): Promise<never> {
    await Promise.all([sleep(REFUSAL_DELAY_MS), this.acceptQueue.emptying]);
    return OVERLOADED.halt(reply);
  }
}
