import { LRUCache } from 'lru-cache';
import { Cached, type Lookup } from './cached.js';
import type { Load } from './read-through.js';

export const MAX_HOT_MS = 1000;

const MAX_ENTRIES = 2000;
const MAX_CHARACTERS = 4_000_000;

/** One name's latest answers, in this replica's memory. An answer ages from when its load began. */
export class HotKeys {
  private readonly answers: LRUCache<string, Promise<Lookup>>;

  constructor(lifetimeMs: number) {
    this.answers = new LRUCache({ max: MAX_ENTRIES, maxSize: MAX_CHARACTERS, ttl: lifetimeMs });
  }

  get(key: string, load: Load): Promise<Lookup> {
    return this.answers.get(key) ?? this.begin(key, load());
  }

  /** Loads in flight are forgotten too, as they may have read before the write. */
  clear(): void {
    this.answers.clear();
  }

  private begin(key: string, loading: Promise<Lookup>): Promise<Lookup> {
    this.answers.set(key, loading, { size: key.length });
    const keep = (answer?: Lookup) => {
      if (this.answers.peek(key) !== loading) return;
      if (!(answer instanceof Cached)) return void this.answers.delete(key);
      this.answers.set(key, Promise.resolve(new Cached(answer.body, true)), {
        size: key.length + answer.body.length,
        noUpdateTTL: true,
      });
    };
    loading.then(keep, () => keep());
    return loading;
  }
}
