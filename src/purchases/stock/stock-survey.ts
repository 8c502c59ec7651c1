import { Injectable } from '@nestjs/common';
import { RedisStore } from '../../platform/redis/redis-store.js';
import { Script } from '../../platform/redis/script.js';
import { keyOf, tagOf } from './keys.js';

const PROBE = new Script<string>('probe.lua', import.meta.url);
const FIND_BUYER = new Script<number[]>('find-buyer.lua', import.meta.url);

const MAX_BATCH = 500;

interface Sale {
  readonly id: string;
}

export interface Progress<S> {
  readonly sale: S;
  /** The last `seq` that Redis has applied; 0 for a sale that it does not have. */
  readonly cursor: number;
  readonly pending: number;
}

/** Asks Redis one thing about many sales, in few calls. */
@Injectable()
export class StockSurvey {
  constructor(private readonly redis: RedisStore) {}

  /** In parts that fail alone, since one Cluster node may be away while the others answer. */
  progressOf<S extends Sale>(sales: readonly S[]): Promise<Progress<S>[]>[] {
    return this.batchesOf(sales).map(async (batch) => {
      const keys = batch.flatMap(({ id }) => [keyOf(id, 'meta'), keyOf(id, 'pending')]);
      const reply = JSON.parse(await this.redis.run(PROBE, keys)) as number[];
      return batch.map((sale, i) => ({
        sale,
        cursor: reply[2 * i] ?? 0,
        pending: reply[2 * i + 1] ?? 0,
      }));
    });
  }

  async heldBy<S extends Sale>(buyerId: string, sales: readonly S[]): Promise<S[]> {
    const parts = this.batchesOf(sales).map(async (batch) => {
      const keys = batch.map(({ id }) => keyOf(id, 'byBuyer'));
      const places = await this.redis.run(FIND_BUYER, keys, [buyerId]);
      return places.flatMap((place) => batch[place] ?? []);
    });
    return (await Promise.all(parts)).flat();
  }

  private batchesOf<S extends Sale>(sales: readonly S[]): S[][] {
    const batches: S[][] = [];
    const latestByTag = new Map<string, S[]>();
    for (const sale of sales) {
      const tag = this.redis.isCluster ? tagOf(sale.id) : '';
      let batch = latestByTag.get(tag);
      if (!batch || batch.length === MAX_BATCH) {
        latestByTag.set(tag, (batch = []));
        batches.push(batch);
      }
      batch.push(sale);
    }
    return batches;
  }
}
