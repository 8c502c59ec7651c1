import { createHash, hash } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { EVERYONE, type Owner } from '../outbox/transaction.js';
import type { CacheRule } from './decorators.js';
import type { Level } from './scopes.js';

/** Where one answer lives. Its key is `head`, the counters' versions, then `tail`. */
export interface Address {
  /** The counters below the name's root, widest first. */
  readonly counters: string[];
  readonly tail: string;
  /** The hash that holds all of one user's entries, or '' for an entry with a key of its own. */
  readonly bucket: string;
}

/** The one place that spells cache keys. The name is the hash tag, so a script can reach them all. */
export class CacheKeys {
  readonly root: string;
  readonly server: string;
  readonly usage: string;
  readonly head: string;

  constructor(readonly rule: CacheRule) {
    this.root = `ver:{${rule.name}}`;
    this.server = `srv:{${rule.name}}`;
    this.usage = `use:{${rule.name}}`;
    this.head = `q:{${rule.name}}:v`;
  }

  address(scope: Owner, canonicalArguments: string): Address {
    let path = '';
    const counters = this.rule.scope.levels.map(
      (level) => this.root + (path += segment(level, scope[level] ?? '')),
    );
    const bucket = scope.user ? `q:{${this.rule.name}}${path}` : '';
    return {
      counters,
      tail: `:${digest(BUILD + canonicalArguments)}${bucket ? '' : path}`,
      bucket,
    };
  }

  /** The narrowest counter that covers all of this owner's entries. */
  counterOf(owner: Owner): string {
    let counter = this.root;
    for (const level of this.rule.scope.levels) {
      const id = owner[level];
      if (!id) break;
      counter += segment(level, id);
    }
    const [widest] = this.rule.scope.levels;
    if (widest && counter === this.root && owner !== EVERYONE) {
      throw new Error(`Invalidating ${this.rule.name} needs the ${widest} of what changed`);
    }
    return counter;
  }
}

// Users appear as digests, so that counters and outbox rows never hold a buyer's id.
function segment(level: Level, id: string): string {
  return `:${level}:${level === 'user' ? digest(id) : encodeURIComponent(id)}`;
}

/** 132 bits of SHA-256. */
function digest(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 22);
}

/** Any change to the code may change an answer's shape, so each build has its own entries. */
const BUILD = (() => {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' });
  const code = createHash('sha256');
  for (const file of files.filter((name) => name.endsWith('.js')).sort()) {
    code.update(readFileSync(join(root, file)));
  }
  return code.digest('base64url').slice(0, 11);
})();
