import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, only, type Session } from '../platform/database/database.js';
import { outage } from '../platform/errors.js';
import { RedisStore } from '../platform/redis/redis-store.js';
import { Lease, LockLost, RENEW_EVERY_MS } from './lease.js';

/** How long a holder has, once its signal aborts, to write down what it had already done. */
export const WIND_DOWN_MS = 3000;

const HANDOVER_MS = WIND_DOWN_MS + 2 * RENEW_EVERY_MS;

export const BUSY = Symbol('another process holds the lock');

/** What the holder of a lock works with. */
export class HeldLock {
  constructor(
    private readonly database: Database,
    private readonly name: string,
    private readonly fence: number,
    /** Aborts when the lock is lost or the caller is stopping: start nothing new. */
    readonly signal: AbortSignal,
  ) {}

  /** Commits only if no successor has drawn a fencing number, and throws `LockLost` otherwise. */
  transaction<T>(work: (tx: Session) => Promise<T>, deadlineMs?: number): Promise<T> {
    return this.database.transaction(async (tx) => {
      const result = await work(tx);
      // Last, so that a successor waits for a commit and never for long work.
      const [current] = await tx.query(
        'SELECT FROM fences WHERE name = $1 AND number = $2 FOR SHARE',
        [this.name, this.fence],
      );
      if (current) return result;
      throw new LockLost(`The ${this.name} lock is lost: Postgres refused fence ${this.fence}`);
    }, deadlineMs);
  }
}

/** Redis chooses who works. Postgres chooses whose writes count, as a frozen holder can wake. */
@Injectable()
export class Locks {
  constructor(
    private readonly redis: RedisStore,
    private readonly database: Database,
  ) {}

  /** Runs `work` under the lock, or gives `BUSY` at once. */
  async tryHolding<T>(
    name: string,
    stopping: AbortSignal,
    work: (lock: HeldLock) => Promise<T>,
  ): Promise<T | typeof BUSY> {
    const lease = new Lease(this.redis, name);
    if (!(await lease.take())) return BUSY;
    let fence: number | undefined;
    try {
      const signal = AbortSignal.any([lease.lost, stopping]);
      await this.awaitHandover(name, signal);
      fence = await this.drawFence(name);
      return await work(new HeldLock(this.database, name, fence, signal));
    } finally {
      if (fence) await this.releaseFence(name, fence).catch(outage);
      await lease.release();
    }
  }

  /** When Redis forgets a lock its holder is still at work, and needs time to notice and stop. */
  private async awaitHandover(name: string, signal: AbortSignal): Promise<void> {
    const [unreleased] = await this.database.query(
      'SELECT FROM fences WHERE name = $1 AND NOT released',
      [name],
    );
    if (unreleased) await sleep(HANDOVER_MS, undefined, { signal });
    signal.throwIfAborted();
  }

  private async drawFence(name: string): Promise<number> {
    const drawn = await this.database.query<{ number: number }>(
      `INSERT INTO fences (name, number, released) VALUES ($1, 1, false)
       ON CONFLICT (name) DO UPDATE SET number = fences.number + 1, released = false
       RETURNING number`,
      [name],
    );
    return only(drawn).number;
  }

  private async releaseFence(name: string, fence: number): Promise<void> {
    const sql = 'UPDATE fences SET released = true WHERE name = $1 AND number = $2';
    await this.database.query(sql, [name, fence]);
  }
}
