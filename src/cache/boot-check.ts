import type { HandlerInfo } from '../platform/bus/interceptor.js';
import { cacheRuleOf, invalidatedGroupsOf, isScopeVerified, type CacheRule } from './decorators.js';
import { MAX_HOT_MS } from './hot-keys.js';
import { isWithin } from './scopes.js';

export function isInGroup({ name }: CacheRule, group: string): boolean {
  return name === group || name.startsWith(`${group}.`);
}

export function* cacheFaults(handlers: readonly HandlerInfo[]): Generator<string> {
  for (const handler of handlers) {
    const rule = cacheRuleOf(handler);
    if (!rule) continue;
    const { name, scope, hotMs = 0, hotOnly } = rule;
    const caches = `${handler.name} caches "${name}"`;

    const first = handlers.find((other) => cacheRuleOf(other)?.name === name);
    if (first !== handler) yield `${caches}, as ${first?.name} does. Rename one.`;

    if (!/^[a-z][\w-]*(\.[\w-]+)*$/.test(name)) {
      yield `${caches}. Use only letters, digits and dashes, with dots between groups.`;
    }
    if (hotMs > MAX_HOT_MS || (hotOnly && hotMs <= 0)) {
      yield `${caches} in memory for ${hotMs} ms. Set hotMs from 1 to ${MAX_HOT_MS}.`;
    }
    if (invalidatedGroupsOf(handler)) {
      yield `${caches} and also invalidates. Split it into a query and a command.`;
    }

    const [, ...identity] = handler.parameterTypes;
    if (!isScopeVerified(handler) && !identity.every((type) => isWithin(type, scope))) {
      yield (
        `${caches} by ${scope.name}, but takes more than that, so one caller's answer could ` +
        `reach another. Take ${scope.name}, narrow the cache's scope, or give a reason in ` +
        `@CacheScopeVerified.`
      );
    }
  }
}

export function* invalidationFaults(handlers: readonly HandlerInfo[]): Generator<string> {
  const rules = handlers.flatMap((handler) => cacheRuleOf(handler) ?? []);
  for (const handler of handlers) {
    for (const group of invalidatedGroupsOf(handler) ?? []) {
      if (rules.some((rule) => isInGroup(rule, group))) continue;
      yield (
        `${handler.name} invalidates "${group}", which no query caches. ` +
        `Use a name, or its part before a dot: ${rules.map(({ name }) => name).join(', ')}.`
      );
    }
  }
}
