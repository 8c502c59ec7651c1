import { SetMetadata } from '@nestjs/common';
import type { HandlerInfo } from '../platform/bus/interceptor.js';
import type { ScopeType } from './scopes.js';

export interface CacheOptions {
  /** Also keep answers in each replica's memory, where other replicas' writes show this late. */
  readonly hotMs?: number;
  /** Keep answers only there: for a query that reads Redis anyway, or depends on the clock. */
  readonly hotOnly?: true;
}

export interface CacheRule extends CacheOptions {
  readonly name: string;
  readonly scope: ScopeType;
}

const CACHE = Symbol('cache');
const INVALIDATES = Symbol('invalidates');
const VERIFIED = Symbol('cache scope verified');

/** Caches a query handler's answers. The handler gets its scope in place of the caller. */
export function Cache(name: string, scope: ScopeType, options?: CacheOptions): MethodDecorator {
  return SetMetadata(CACHE, { name, scope, ...options } satisfies CacheRule);
}

/**
 * Runs a command handler in a transaction, its third argument. Once that commits, the groups'
 * entries are invalidated for the owners given to `tx.changed`. A group is a cache name, or all
 * the names that begin with it and a dot.
 */
export function Invalidates(...groups: [string, ...string[]]): MethodDecorator {
  return SetMetadata(INVALIDATES, groups);
}

/** Gives a cached handler the whole caller. `reason` says why its answer still fits its scope. */
export function CacheScopeVerified(reason: string): MethodDecorator {
  return SetMetadata(VERIFIED, reason);
}

export const cacheRuleOf = ({ method }: HandlerInfo) =>
  Reflect.getMetadata(CACHE, method) as CacheRule | undefined;

export const invalidatedGroupsOf = ({ method }: HandlerInfo) =>
  Reflect.getMetadata(INVALIDATES, method) as string[] | undefined;

export const isScopeVerified = ({ method }: HandlerInfo) =>
  Boolean((Reflect.getMetadata(VERIFIED, method) as string | undefined)?.trim());
