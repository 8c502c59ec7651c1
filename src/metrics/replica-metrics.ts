import { Injectable } from '@nestjs/common';
import { CacheInterceptor } from '../cache/cache.interceptor.js';
import { Health } from '../platform/http/health.js';
import { REFUSAL_COUNTS } from '../platform/http/refusal.js';
import { BuyTimings } from './buy-timings.js';
import { by, counter, gauge, type Family } from './family.js';

/** What this replica has counted in its own memory. */
@Injectable()
export class ReplicaMetrics {
  constructor(
    private readonly buys: BuyTimings,
    private readonly cache: CacheInterceptor,
    private readonly health: Health,
  ) {}

  read(): Family[] {
    return [
      this.buys.read(),
      counter(
        'refusals_total',
        'Error answers on all routes.',
        by('code', REFUSAL_COUNTS, ({ sent }) => sent),
      ),
      counter(
        'cache_lookups_total',
        'Reads of a cached query.',
        by('name', this.cache.counts, ({ lookups }) => lookups),
      ),
      counter(
        'cache_loads_total',
        'Reads of a cached query that ran its handler. The others were hits.',
        by('name', this.cache.counts, ({ loads }) => loads),
      ),
      gauge(
        'store_up',
        "Whether the store answered this replica's latest check.",
        by('store', Object.entries(this.health.stores), (state) => Number(state === 'up')),
      ),
    ];
  }
}
