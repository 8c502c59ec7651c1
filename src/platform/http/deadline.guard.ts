import type { Socket } from 'node:net';
import { setImmediate as endOfTurn } from 'node:timers/promises';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyReply } from 'fastify';
import { Background } from '../async/background.js';
import { ANSWER_TIMEOUT_MS } from './limits.js';
import { unavailable } from './refusal.js';

const TOO_LATE = unavailable('The request took too long, and may yet take effect.');
const SWEEP_MS = 50;

/** The route's work grows with the data, so its caller is left to wait. */
export const Unhurried = Reflector.createDecorator<void, true>({ transform: () => true });

/** Each store call has its own deadline, but a request that meets several would add them up. */
@Injectable()
export class DeadlineGuard implements CanActivate {
  // One sweep over each connection's latest request costs far less than a timer for every request.
  private readonly latest = new Map<Socket, { context: ExecutionContext; dueAt: number }>();

  constructor(
    private readonly reflector: Reflector,
    background: Background,
  ) {
    background.every(SWEEP_MS, 'Deadlines', () => this.sweep());
  }

  canActivate(context: ExecutionContext): true {
    const { socket } = context.getArgByIndex<FastifyReply>(1).raw.req;
    this.latest.set(socket, { context, dueAt: performance.now() + ANSWER_TIMEOUT_MS - SWEEP_MS });
    return true;
  }

  private async sweep(): Promise<void> {
    const now = performance.now();
    // After a stall here, what a request waits for may be lying unread.
    await endOfTurn();
    for (const [socket, { context, dueAt }] of this.latest) {
      const reply = context.getArgByIndex<FastifyReply>(1);
      const isWaiting = !reply.raw.headersSent;
      if (isWaiting && now < dueAt) continue;
      this.latest.delete(socket);
      if (isWaiting && !this.reflector.get(Unhurried, context.getHandler())) {
        void TOO_LATE.send(reply);
      }
    }
  }
}
