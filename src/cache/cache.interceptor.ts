import { stringify } from 'safe-stable-stringify';
import type { Caller } from '../auth/caller.js';
import {
  Intercepts,
  type Execute,
  type HandlerInfo,
  type Interceptor,
} from '../platform/bus/interceptor.js';
import { Refusal } from '../platform/http/refusal.js';
import { cacheFaults } from './boot-check.js';
import { CacheStore } from './cache-store.js';
import { Cached, type Lookup } from './cached.js';
import { cacheRuleOf, isScopeVerified } from './decorators.js';
import { HotKeys } from './hot-keys.js';
import { CacheKeys } from './keys.js';
import { ReadThrough } from './read-through.js';
import { scopeOf } from './scopes.js';

/** Gives `@Cache` its meaning. */
@Intercepts()
export class CacheInterceptor implements Interceptor {
  readonly hotKeys = new Map<string, HotKeys>();
  readonly counts = new Map<string, { lookups: number; loads: number }>();

  constructor(private readonly store: CacheStore) {}

  inspect(handlers: readonly HandlerInfo[]): Iterable<string> {
    for (const rule of handlers.flatMap((handler) => cacheRuleOf(handler) ?? [])) {
      this.store.names.set(rule.name, new CacheKeys(rule));
      if (rule.hotMs) this.hotKeys.set(rule.name, new HotKeys(rule.hotMs));
    }
    return cacheFaults(handlers);
  }

  wrap(handler: HandlerInfo, next: Execute): Execute {
    const keys = this.store.names.get(cacheRuleOf(handler)?.name ?? '');
    if (!keys) return next;
    const { rule } = keys;
    const seesCaller = isScopeVerified(handler);
    const hot = this.hotKeys.get(rule.name);
    const shared = rule.hotOnly ? undefined : new ReadThrough(this.store, keys);
    const counts = { lookups: 0, loads: 0 };
    this.counts.set(rule.name, counts);

    return (query, caller) => {
      counts.lookups++;
      const scope = scopeOf(caller as Caller | undefined, rule.scope);
      const canonical = stringify([query, scope]);
      const load = () => {
        counts.loads++;
        return next(query, seesCaller ? caller : scope).then(serialize);
      };
      const read = shared ? () => shared.get(scope, canonical, load) : load;
      return hot ? hot.get(canonical, read) : read();
    };
  }
}

function serialize(result: unknown): Lookup {
  return result instanceof Refusal ? result : new Cached(JSON.stringify(result ?? null), false);
}
