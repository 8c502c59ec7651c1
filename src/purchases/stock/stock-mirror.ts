import { Injectable } from '@nestjs/common';
import type { SaleState } from '../../catalog/sale-state.js';
import { Batcher } from '../../platform/async/batcher.js';
import { RedisStore } from '../../platform/redis/redis-store.js';
import { Script } from '../../platform/redis/script.js';
import type { Win } from '../win.js';
import { keysOf, tagOf } from './keys.js';
import { termsOf, type Terms } from './terms.js';

const SYNC = new Script<'applied' | 'moved'>('sync.lua', import.meta.url);
const DROP = new Script<null>('drop.lua', import.meta.url);
const INSPECT = new Script<string>('inspect.lua', import.meta.url);
const PROBE = new Script<number[]>('probe.lua', import.meta.url);
const SAMPLE_WINS = new Script<string>('sample-wins.lua', import.meta.url);

const MAX_BATCH = 500;

export interface Progress {
  /** The last `seq` that Redis has applied; 0 for a sale that it does not have. */
  readonly cursor: number;
  readonly pending: number;
}

export interface Counts extends Progress {
  readonly isReady: boolean;
  readonly terms?: Terms;
  readonly held: number;
  readonly buyers: number;
  readonly now: number;
}

export interface SyncPage {
  readonly from: number;
  readonly to: number;
  readonly sale: SaleState;
  /** As sync.lua takes them. They go from Postgres to Redis unparsed. */
  readonly rowsJson: string;
}

/** Redis's copy of the sales and their live purchases. */
@Injectable()
export class StockMirror {
  private readonly probes = new Batcher<string, Progress, string>(MAX_BATCH, (saleIds) =>
    this.probe(saleIds),
  );

  constructor(private readonly redis: RedisStore) {}

  progress(saleId: string): Promise<Progress> {
    return this.probes.add(saleId, tagOf(saleId));
  }

  async counts(saleId: string): Promise<Counts> {
    return JSON.parse(await this.redis.run(INSPECT, keysOf(saleId))) as Counts;
  }

  async pendingWins(saleId: string, limit: number): Promise<Win[]> {
    return JSON.parse(await this.redis.run(SAMPLE_WINS, keysOf(saleId), [limit])) as Win[];
  }

  /** For each purchase, whether Redis has its unit under both its id and its buyer. */
  async holds(saleId: string, purchases: { id: string; buyerId: string }[]): Promise<boolean[]> {
    const [, held, byBuyer] = keysOf(saleId);
    const [buyerIds, ids] = await this.redis.call((client) =>
      Promise.all([
        client.hmget(held, ...purchases.map(({ id }) => id)),
        client.hmget(byBuyer, ...purchases.map(({ buyerId }) => buyerId)),
      ]),
    );
    return purchases.map(({ id, buyerId }, i) => buyerIds[i] === buyerId && ids[i] === id);
  }

  async salesHolding(buyerId: string, saleIds: string[]): Promise<string[]> {
    const holding: string[] = [];
    for (let start = 0; start < saleIds.length; start += MAX_BATCH) {
      const batch = saleIds.slice(start, start + MAX_BATCH);
      const found = await this.redis.call((client) =>
        Promise.all(batch.map((saleId) => client.hexists(keysOf(saleId)[2], buyerId))),
      );
      holding.push(...batch.filter((_, index) => found[index] === 1));
    }
    return holding;
  }

  /** False if the cursor is no longer `from`, and then nothing was applied. */
  async apply({ from, to, sale, rowsJson }: SyncPage): Promise<boolean> {
    const args = [from, to, sale.seq, JSON.stringify(termsOf(sale)), rowsJson];
    return (await this.redis.run(SYNC, keysOf(sale.id), args)) === 'applied';
  }

  async drop(saleId: string, when: 'always' | 'if_settled'): Promise<void> {
    await this.redis.run(DROP, keysOf(saleId), [when]);
  }

  private async probe(saleIds: string[]): Promise<Progress[]> {
    const keys = saleIds.map(keysOf).flatMap(([meta, , , pending]) => [meta, pending]);
    const reply = await this.redis.run(PROBE, keys);
    return saleIds.map((_, i) => ({ cursor: reply[2 * i] ?? 0, pending: reply[2 * i + 1] ?? 0 }));
  }
}
