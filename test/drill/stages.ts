import { allSettled } from '../support/faults.js';
import { type ShopOptions, Shop, eventually } from '../support/index.js';
import { LossyProxy } from './lossy-proxy.js';

const MINUTE_MS = 60_000;
const CLOCK_ERRORS_MS = [7 * MINUTE_MS, -7 * MINUTE_MS, -20 * MINUTE_MS];
const WRONG_CLOCK = new URL('wrong-clock.js', import.meta.url);

const STAGES = {
  standalone: { redisMode: 'standalone' },
  proxied: { redisMode: 'standalone', tls: false },
  wrongClocks: { redisMode: 'standalone' },
  sentinel: { redisMode: 'sentinel' },
  cluster: { redisMode: 'cluster', clusterReplicas: true },
} satisfies Record<string, ShopOptions>;

export type StageName = keyof typeof STAGES;

/** Three replicas and their stores. Drills that need the same stage take turns on one. */
export class Stage {
  readonly shop = new Shop();
  proxy?: LossyProxy;

  constructor(readonly name: StageName) {}

  async open() {
    const { shop, name } = this;
    const env = { DRAIN_SECONDS: '1' };
    await shop.open({ ...STAGES[name], replicas: 0, ownPostgres: true, env });
    if (name === 'proxied') {
      this.proxy = await LossyProxy.before(shop.redis.url);
      shop.env.REDIS_URL = this.proxy.url;
    }
    const clockOf = (errorMs: number) =>
      name === 'wrongClocks' ? { NODE_OPTIONS: `--import=${WRONG_CLOCK}?ms=${errorMs}` } : {};
    await allSettled(CLOCK_ERRORS_MS.map((errorMs) => shop.addReplica(clockOf(errorMs))));

    // A replica's first requests are slow, and that is no fault's doing.
    const sale = await eventually(() => shop.createSale());
    await Promise.all(shop.replicas.map((_, index) => shop.buyer().on(index).buy(sale.id)));
  }

  async close() {
    await this.shop.stop();
    this.proxy?.close();
  }
}
