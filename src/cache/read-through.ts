import type { Owner } from '../outbox/transaction.js';
import { Coalescer } from '../platform/async/coalescer.js';
import type { CacheStore } from './cache-store.js';
import { Cached, type Lookup } from './cached.js';
import type { Address, CacheKeys } from './keys.js';

export type Load = () => Promise<Lookup>;

/** One name's way through Redis: read the version, look up, load on a miss, store under it. */
export class ReadThrough {
  private readonly flights = new Map<string, Promise<Lookup>>();
  private readonly uncachedLoads = new Coalescer<Lookup>();

  constructor(
    private readonly store: CacheStore,
    private readonly keys: CacheKeys,
  ) {}

  async get(scope: Owner, canonicalArguments: string, load: Load): Promise<Lookup> {
    const address = this.keys.address(scope, canonicalArguments);
    const found = await this.store.read(this.keys, address);
    if (found?.json !== undefined) return new Cached(found.json, true);

    const id = address.bucket + address.tail;
    // With no version to go by, a load that has begun may predate a write, so it is not joined.
    if (!found) return this.uncachedLoads.run(id, load);

    const versionedId = found.versions + id;
    let flight = this.flights.get(versionedId);
    if (!flight) {
      flight = this.fill(address, found.versions, load).finally(() =>
        this.flights.delete(versionedId),
      );
      this.flights.set(versionedId, flight);
    }
    return flight;
  }

  private async fill(address: Address, versions: string, load: Load): Promise<Lookup> {
    // An earlier flight may have landed between the first look and this one's start.
    const secondLook = await this.store.read(this.keys, address);
    if (secondLook?.json !== undefined) return new Cached(secondLook.json, true);

    const loaded = await load();
    if (secondLook && loaded instanceof Cached) {
      await this.store.fill(this.keys, address, versions, loaded.body);
    }
    return loaded;
  }
}
