import { Injectable } from '@nestjs/common';
import type { SaleState } from '../../catalog/sale-state.js';
import { RedisStore } from '../../platform/redis/redis-store.js';
import { Script } from '../../platform/redis/script.js';
import type { Win } from '../win.js';
import { keyOf, keysOf } from './keys.js';
import { termsOf, type Terms } from './terms.js';

const SYNC = new Script<'applied' | 'moved'>('sync.lua', import.meta.url);
const DROP = new Script<null>('drop.lua', import.meta.url);
const INSPECT = new Script<string>('inspect.lua', import.meta.url);
const SAMPLE_WINS = new Script<string>('sample-wins.lua', import.meta.url);

export interface Counts {
  readonly cursor: number;
  readonly pending: number;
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
  constructor(private readonly redis: RedisStore) {}

  /** The last `seq` that Redis has applied; 0 for a sale that it does not have. */
  async cursor(saleId: string): Promise<number> {
    return Number(await this.redis.call((client) => client.hget(keyOf(saleId, 'meta'), 'cursor')));
  }

  async counts(saleId: string): Promise<Counts> {
    return JSON.parse(await this.redis.run(INSPECT, keysOf(saleId))) as Counts;
  }

  async pendingWins(saleId: string, limit: number): Promise<Win[]> {
    return JSON.parse(await this.redis.run(SAMPLE_WINS, keysOf(saleId), [limit])) as Win[];
  }

  /** For each purchase, whether Redis has its unit under both its id and its buyer. */
  async holds(saleId: string, purchases: { id: string; buyerId: string }[]): Promise<boolean[]> {
    const [buyerIds, ids] = await this.redis.call((client) =>
      Promise.all([
        client.hmget(keyOf(saleId, 'held'), ...purchases.map(({ id }) => id)),
        client.hmget(keyOf(saleId, 'byBuyer'), ...purchases.map(({ buyerId }) => buyerId)),
      ]),
    );
    return purchases.map(({ id, buyerId }, i) => buyerIds[i] === buyerId && ids[i] === id);
  }

  /** False if the cursor is no longer `from`, and then nothing was applied. */
  async apply({ from, to, sale, rowsJson }: SyncPage): Promise<boolean> {
    const args = [from, to, sale.seq, JSON.stringify(termsOf(sale)), rowsJson];
    return (await this.redis.run(SYNC, keysOf(sale.id), args)) === 'applied';
  }

  async drop(saleId: string, when: 'always' | 'if_settled'): Promise<void> {
    await this.redis.run(DROP, keysOf(saleId), [when]);
  }
}
