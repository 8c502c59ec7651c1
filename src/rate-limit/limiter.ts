import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { Batcher } from '../platform/async/batcher.js';
import type { RedisStore } from '../platform/redis/redis-store.js';
import { Script } from '../platform/redis/script.js';
import { logFault } from '../platform/telemetry/log.js';
import { LocalWindow } from './local-window.js';
import type { Policy, Verdict } from './policy.js';

const SLIDING_LOG = new Script<string>('sliding-log.lua', import.meta.url);

const MAX_BATCH = 256;
const MAX_BLOCKED_CALLERS = 50_000;

/** A script's keys must share a Cluster slot. These few tags spread the callers and still batch. */
const CLUSTER_SHARDS = 16;

/** One policy's quota, counted in Redis for all replicas. */
export class Limiter {
  private readonly batcher = new Batcher<string, Verdict, number>(MAX_BATCH, (callers, shard) =>
    this.count(callers, shard).catch((error: unknown) => {
      logFault('RateLimit', error);
      return callers.map((caller) => this.fallback.take(caller));
    }),
  );
  private readonly blockedUntil = new LRUCache<string, number>({
    maxSize: MAX_BLOCKED_CALLERS,
    sizeCalculation: () => 1,
  });
  private readonly fallback: LocalWindow;

  constructor(
    readonly policy: Policy,
    private readonly redis: RedisStore,
  ) {
    this.fallback = new LocalWindow(policy);
  }

  /** Answers at once for a caller known to be blocked: refusals use no quota, so it cannot end early. */
  take(caller: string): Verdict | Promise<Verdict> {
    const until = this.blockedUntil.get(caller);
    if (until !== undefined) {
      const resetMs = until - performance.now();
      if (resetMs > 0) return { remaining: -1, resetMs };
      this.blockedUntil.delete(caller);
    }
    return this.batcher.add(caller, this.shardOf(caller));
  }

  async forget(caller: string): Promise<void> {
    await this.redis.call((client) => client.unlink(this.keyPrefix(this.shardOf(caller)) + caller));
  }

  private async count(callers: string[], shard: number): Promise<Verdict[]> {
    const prefix = this.keyPrefix(shard);
    const keys: string[] = [];
    const wanted: number[] = [];
    const positions = new Map<string, number>();
    const tickets = callers.map((caller) => {
      let position = positions.get(caller);
      if (position === undefined)
        positions.set(caller, (position = keys.push(prefix + caller) - 1));
      return { caller, position, nth: (wanted[position] = (wanted[position] ?? 0) + 1) };
    });

    const { windowMs, quota } = this.policy;
    const sentAt = performance.now();
    const json = await this.redis.run(SLIDING_LOG, keys, [windowMs, quota, JSON.stringify(wanted)]);
    const reply = JSON.parse(json) as number[];

    return tickets.map(({ caller, position, nth }) => {
      const remaining = (reply[2 * position] ?? 0) - nth;
      const resetMs = reply[2 * position + 1] ?? windowMs;
      if (remaining < 0) this.blockedUntil.set(caller, sentAt + resetMs);
      return { remaining, resetMs };
    });
  }

  private shardOf(caller: string): number {
    return this.redis.isCluster ? crc32(caller) % CLUSTER_SHARDS : 0;
  }

  // Only the first braces are a hash tag, so a caller's id cannot choose a slot.
  private keyPrefix(shard: number): string {
    return `rl:{${shard}}:${this.policy.name}:`;
  }
}
