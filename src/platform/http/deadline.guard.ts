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

interface Latest {
  /** Unset once the request is answered. */
  context?: ExecutionContext;
  dueAt: number;
}

/** Each store call has its own deadline, but a request that meets several would add them up. */
@Injectable()
export class DeadlineGuard implements CanActivate {
  // One sweep over each connection's latest request costs far less than a timer for every request.
  private readonly latest = new Map<Socket, Latest>();

  constructor(
    private readonly reflector: Reflector,
    background: Background,
  ) {
    background.every(SWEEP_MS, 'Deadlines', () => this.sweep());
  }

  canActivate(context: ExecutionContext): true {
    const { socket } = context.getArgByIndex<FastifyReply>(1).raw.req;
    let latest = this.latest.get(socket);
    if (!latest) this.latest.set(socket, (latest = { context, dueAt: 0 }));
    latest.context = context;
    latest.dueAt = performance.now() + ANSWER_TIMEOUT_MS - SWEEP_MS;
    return true;
  }

  private async sweep(): Promise<void> {
    const now = performance.now();
    // After a stall here, what a request waits for may be lying unread.
    await endOfTurn();
    this.latest.forEach((latest, socket) => {
      if (latest.context?.getArgByIndex<FastifyReply>(1).raw.headersSent)
        latest.context = undefined;
      // A busy connection keeps its entry: a Map that churns holds old requests in the heap.
      if (now < latest.dueAt) return;
      this.latest.delete(socket);
      const { context } = latest;
      if (context && !this.reflector.get(Unhurried, context.getHandler())) {
        void TOO_LATE.send(context.getArgByIndex<FastifyReply>(1));
      }
    });
  }
}
