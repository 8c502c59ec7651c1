import { Outbox } from '../outbox/outbox.js';
import { Subscriptions } from '../outbox/subscriptions.js';
import { INLINE, Topic } from '../outbox/topic.js';
import type { Owner } from '../outbox/transaction.js';
import {
  Intercepts,
  type Execute,
  type HandlerInfo,
  type Interceptor,
} from '../platform/bus/interceptor.js';
import { Refusal } from '../platform/http/refusal.js';
import { invalidationFaults, isInGroup } from './boot-check.js';
import { CacheStore } from './cache-store.js';
import { CacheInterceptor } from './cache.interceptor.js';
import { invalidatedGroupsOf } from './decorators.js';
import type { CacheKeys } from './keys.js';

interface Invalidation {
  readonly name: string;
  readonly counters: string[];
}

const CACHE_INVALIDATED = new Topic<Invalidation[]>('cache.invalidated', INLINE);

/** Gives `@Invalidates` its meaning. */
@Intercepts()
export class InvalidatesInterceptor implements Interceptor {
  constructor(
    private readonly outbox: Outbox,
    private readonly store: CacheStore,
    private readonly cache: CacheInterceptor,
    subscriptions: Subscriptions,
  ) {
    subscriptions.add(CACHE_INVALIDATED, ({ payload }) =>
      Promise.all(payload.map((invalidation) => this.apply(invalidation))),
    );
  }

  inspect(handlers: readonly HandlerInfo[]): Iterable<string> {
    return invalidationFaults(handlers);
  }

  wrap(handler: HandlerInfo, next: Execute): Execute {
    const groups = invalidatedGroupsOf(handler);
    if (!groups) return next;
    const names = [...this.store.names.values()].filter(({ rule }) =>
      groups.some((group) => isInGroup(rule, group)),
    );

    return (command, caller) =>
      this.outbox.transaction(async (tx) => {
        const result = await next(command, caller, tx);
        if (result instanceof Refusal) return result;
        const { owners } = tx;
        if (!owners) throw new Error(`${handler.name} succeeded without calling tx.changed()`);
        if (owners.length > 0) {
          tx.publish(
            CACHE_INVALIDATED,
            names.map((keys) => invalidationOf(keys, owners)),
          );
        }
        return result;
      });
  }

  private async apply({ name, counters }: Invalidation): Promise<void> {
    try {
      if (counters.length > 0) await this.store.bump(counters);
    } finally {
      // Afterwards, or a read in between would bring the old entry back into memory.
      this.cache.hotKeys.get(name)?.clear();
    }
  }
}

function invalidationOf(keys: CacheKeys, owners: Owner[]): Invalidation {
  const counters = keys.rule.hotOnly ? [] : owners.map((owner) => keys.counterOf(owner));
  return { name: keys.rule.name, counters: [...new Set(counters)] };
}
