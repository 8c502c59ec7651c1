import { randomUUID } from 'node:crypto';
import { Unavailable, outage } from '../platform/errors.js';
import type { RedisStore } from '../platform/redis/redis-store.js';
import { Script } from '../platform/redis/script.js';

const TAKE = new Script<'taken' | 'busy'>('take.lua', import.meta.url);
const EXPIRE = new Script<'owned' | 'lost'>('expire.lua', import.meta.url);

const LEASE_MS = 10_000;
export const RENEW_EVERY_MS = 1000;

export class LockLost extends Unavailable {}

/** One owner's turn at a Redis lock. It renews itself until it is released or lost. */
export class Lease {
  private readonly token = randomUUID();
  private readonly loss = new AbortController();
  private renewal?: NodeJS.Timeout;
  private expiry?: NodeJS.Timeout;

  constructor(
    private readonly redis: RedisStore,
    private readonly name: string,
  ) {}

  get lost(): AbortSignal {
    return this.loss.signal;
  }

  async take(): Promise<boolean> {
    const askedAt = performance.now();
    if ((await this.run(TAKE, LEASE_MS)) === 'busy') return false;
    this.countDownFrom(askedAt);
    this.renewal = setInterval(() => void this.renew(), RENEW_EVERY_MS);
    return true;
  }

  /** If Redis is away, the lock is left to expire. */
  async release(): Promise<void> {
    this.end('it was released');
    await this.run(EXPIRE, 0).catch(outage);
  }

  private async renew(): Promise<void> {
    const askedAt = performance.now();
    const reply = await this.run(EXPIRE, LEASE_MS).catch(outage);
    if (reply === 'lost') this.end('Redis no longer has it under this owner');
    if (reply === 'owned' && !this.lost.aborted) this.countDownFrom(askedAt);
  }

  /** From the request and not the reply, so that the owner gives up before Redis does. */
  private countDownFrom(askedAt: number): void {
    clearTimeout(this.expiry);
    const leftMs = Math.max(0, askedAt + LEASE_MS - performance.now());
    this.expiry = setTimeout(() => this.end('it was not renewed in time'), leftMs);
  }

  private end(cause: string): void {
    clearInterval(this.renewal);
    clearTimeout(this.expiry);
    this.loss.abort(new LockLost(`The ${this.name} lock is lost: ${cause}`));
  }

  private run<Reply>(script: Script<Reply>, leftMs: number): Promise<Reply> {
    return this.redis.run(script, [`lock:{${this.name}}`], [this.token, leftMs]);
  }
}
