import { LRUCache } from 'lru-cache';
import type { Policy, Verdict } from './policy.js';

const MAX_CALLERS = 100_000;

/** A fixed window in this replica's memory, which shields Postgres while Redis is away. */
export class LocalWindow {
  private readonly used: LRUCache<string, { count: number }>;

  constructor(private readonly policy: Policy) {
    this.used = new LRUCache({
      maxSize: MAX_CALLERS,
      sizeCalculation: () => 1,
      ttl: policy.windowMs,
    });
  }

  take(caller: string): Verdict {
    let window = this.used.get(caller);
    if (!window) this.used.set(caller, (window = { count: 0 }));
    const remaining = this.policy.quota - ++window.count;
    return { remaining, resetMs: this.used.getRemainingTTL(caller), isLocal: true };
  }
}
