import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { logFault } from '../telemetry/log.js';

type Task = (signal: AbortSignal) => Promise<void>;

/**
 * The work that a replica does unasked. It starts only when the process serves, after the bus is
 * composed, so a one-off command can use the same modules without becoming a worker.
 */
@Injectable()
export class Background implements OnModuleDestroy {
  private readonly tasks: Task[] = [];
  private readonly stopping = new AbortController();
  private running: Promise<void>[] = [];

  /** `task` runs once, and must end soon after its signal aborts. */
  add(task: Task): void {
    this.tasks.push(task);
  }

  /** Runs never overlap, and a failed one is logged and followed by the next. */
  every(intervalMs: number, name: string, task: Task): void {
    this.add(async (signal) => {
      while (!signal.aborted) {
        const interval = sleep(intervalMs, undefined, { signal }).catch(() => undefined);
        await task(signal).catch((error: unknown) => logFault(name, error));
        await interval;
      }
    });
  }

  start(): void {
    setMaxListeners(0, this.stopping.signal);
    this.running = this.tasks.map((task) => task(this.stopping.signal));
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.running);
  }
}
