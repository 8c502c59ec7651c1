import type { Caller } from '../auth/caller.js';
import type { Owner } from '../outbox/transaction.js';

// All > Organization > Unit, and All > User: buyers belong to no merchant.

export type Level = keyof Owner;

export interface ScopeType {
  readonly name: string;
  /** The ids that tell one such scope from another, widest first. */
  readonly levels: readonly Level[];
}

export class AllScope {
  static readonly levels = [] as const;
}

export class OrganizationScope {
  static readonly levels = ['org'] as const;
  declare readonly org: string;
}

export class UnitScope {
  static readonly levels = ['org', 'unit'] as const;
  declare readonly org: string;
  declare readonly unit: string;
}

export class UserScope {
  static readonly levels = ['user'] as const;
  declare readonly user: string;
}

const SCOPES: readonly ScopeType[] = [AllScope, OrganizationScope, UnitScope, UserScope];

/** Whether `type` is a scope that tells no more about the caller than `scope` does. */
export function isWithin(type: unknown, scope: ScopeType): boolean {
  const levels = SCOPES.find((known) => known === type)?.levels;
  return levels?.every((level) => scope.levels.includes(level)) ?? false;
}

const CALLER_FIELD = { org: 'org', unit: 'store', user: 'id' } as const;

/** The part of a caller that a query of this scope may see. */
export function scopeOf(caller: Caller | undefined, { name, levels }: ScopeType): Owner {
  const scope: Partial<Record<Level, string>> = {};
  for (const level of levels) {
    const id = caller?.[CALLER_FIELD[level]];
    if (!id) throw new Error(`A query of ${name} needs a caller with a ${level}`);
    scope[level] = id;
  }
  return scope;
}
