import type { Server } from 'node:http';
import { setImmediate as endOfTurn } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';

const MAX_HOLD_MS = 1000;

/**
 * Node accepts one connection a turn of its event loop, so on a busy replica newcomers, probes
 * among them, would wait for many seconds. Holding requests back while connections are waiting
 * keeps the turns short, and lets thousands in within a moment.
 */
@Injectable()
export class AcceptQueue implements OnModuleInit {
  /** Set while connections may be waiting, and settles once they are in. */
  emptying?: Promise<true>;
  private hasAccepted = false;

  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    // A one-off command has no server.
    const server = this.host.httpAdapter?.getHttpServer() as Server | undefined;
    server?.on('connection', () => {
      this.hasAccepted = true;
      this.emptying ??= this.untilTurnWithoutAccept();
    });
  }

  private async untilTurnWithoutAccept(): Promise<true> {
    await endOfTurn();
    const deadline = performance.now() + MAX_HOLD_MS;
    while (this.hasAccepted && performance.now() < deadline) {
      this.hasAccepted = false;
      await endOfTurn();
    }
    this.emptying = undefined;
    return true;
  }
}
