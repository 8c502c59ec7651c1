import { Injectable } from '@nestjs/common';
import { Background } from '../async/background.js';
import { Database } from '../database/database.js';
import { RedisStore } from '../redis/redis-store.js';

export type StoreState = 'up' | 'down';

/** Checks the stores in the background, so that a probe answers at once and costs them nothing. */
@Injectable()
export class Health {
  isDraining = false;
  readonly stores: Record<string, StoreState> = {};

  constructor(
    private readonly background: Background,
    database: Database,
    redis: RedisStore,
  ) {
    this.watch('postgres', 1000, () => database.query('SELECT 1'));
    this.watch('redis', 1000, () => redis.call((client) => client.ping()));
  }

  watch(store: string, intervalMs: number, check: () => Promise<unknown>): void {
    this.stores[store] = 'up';
    this.background.every(intervalMs, 'Health', async () => {
      try {
        await check();
        this.stores[store] = 'up';
      } catch (error) {
        this.stores[store] = 'down';
        throw error;
      }
    });
  }
}
