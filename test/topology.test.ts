import { keyOf } from '../src/purchases/stock/keys.js';
import { checkSale } from './drill/checker.js';
import { Journal } from './drill/journal.js';
import { Shoppers } from './drill/shoppers.js';
import { assertNothingStranded } from './drill/stores.js';
import { eventually, useShop } from './support/index.js';
import { insertPurchases, win } from './support/sales.js';

const QUOTA = 20;

const withStatus = (answers, wanted) => answers.filter(({ status }) => status === wanted);
const times = (length, act) => Promise.all(Array.from({ length }, (_, index) => act(index)));

describe.each(['cluster', 'sentinel'])('on a Redis %s with a password and TLS', (redisMode) => {
  const shop = useShop({
    replicas: 2,
    redisMode,
    tls: true,
    env: { RATE_LIMIT_BUYER: `${QUOTA}` },
  });

  /** Every command that the primaries run during `work`, those of scripts too. */
  async function commandsDuring(work) {
    const primaries = await shop.redis.primaries();
    const commands = [];
    const monitors = await Promise.all(primaries.map(({ client }) => client.monitor()));
    for (const monitor of monitors) monitor.on('monitor', (_, args) => commands.push(args));
    try {
      await work();
      await Promise.all(primaries.map(({ client }) => client.echo('done')));
      await eventually(() =>
        expect(commands.filter(([name]) => name === 'echo')).toHaveLength(primaries.length),
      );
      return commands;
    } finally {
      for (const monitor of monitors) monitor.disconnect();
    }
  }

  test('a sale sells out exactly, takes payments and cancellations, and outlives a wipe', async () => {
    const sale = await shop.createSale({ stock: 10, holdSeconds: 600 });
    const journal = new Journal();
    const shoppers = new Shoppers(shop, sale, 60, journal, () => journal.entries.length % 2);
    const winners = async () => {
      const answers = await Promise.all(shoppers.buyers.map((buyer) => shoppers.buy(buyer)));
      expect(withStatus(answers, 409)).toHaveLength(50);
      await eventually(() => assertNothingStranded(shop, sale.id));
      return answers.filter(({ status }) => status < 300).map(({ body }) => body.id);
    };

    const first = await winners();
    await shop.redis.wipe();
    expect(await winners()).toEqual(first);

    const payments = shop.payments();
    const paid = await payments.post(`/v1/purchases/${first[0]}/payment`, { reference: 'r1' });
    expect(paid.body.status).toBe('confirmed');
    expect(await checkSale(shop, journal, sale)).toEqual([]);
    expect((await payments.post(`/v1/purchases/${first[1]}/cancellation`)).status).toBe(200);
    expect(withStatus(await times(5, () => shop.buyer().buy(sale.id)), 409)).toHaveLength(4);
  });

  test('a worker takes the job that a win queues', async () => {
    const sale = await shop.createSale();
    const events = () => shop.redis.client.xrange('{bull}:settle:events', '-', '+');
    await shop.redis.client.del('{bull}:settle:events');
    await shop.buyer().buy(sale.id);
    await eventually(async () => expect((await events()).flat(2)).toContain('completed'));
  });

  test('the limit is exact over both replicas', async () => {
    const buyer = shop.buyer();
    const answers = await times(3 * QUOTA, () => buyer.get('/v1/me/purchases'));
    expect(withStatus(answers, 200)).toHaveLength(QUOTA);
    expect(withStatus(answers, 429)).toHaveLength(2 * QUOTA);
  });

  test("the limiter's keys spread over the primaries, and callers share script calls", async () => {
    const CALLERS = 200;
    const sale = await shop.createSale({ stock: 1 });
    const [replica] = shop.replicas;
    // Connections are opened first, so that the requests are all waiting when the replica wakes.
    await times(CALLERS, () => shop.anonymous().on(0).get('/health/live'));
    const commands = await commandsDuring(async () => {
      replica.freeze();
      const answers = times(CALLERS, (index) => shop.buyer(`spread-${index}`, 0).buy(sale.id));
      await eventually(() => expect(replica.http.stats.running).toBe(CALLERS)).finally(() =>
        replica.resume(),
      );
      await answers;
    });

    const isCounting = ([name, , , key]) => /^eval/i.test(name) && /^rl:.*spread-/.test(key);
    const calls = commands.filter(isCounting);
    expect(calls.reduce((keys, [, , keyCount]) => keys + Number(keyCount), 0)).toBe(CALLERS);
    expect(calls.length).toBeLessThan(CALLERS / 2);
    for (const { client } of await shop.redis.primaries()) {
      expect((await client.keys('rl:*spread-*')).length).toBeGreaterThan(CALLERS / 10);
    }
  });

  test('one replica fills the cache for the other, and a write is seen by both', async () => {
    const staff = shop.staff({ org: 'cached' });
    const { body } = await staff.post('/v1/products', { name: 'Old', sku: 'A' });
    const path = `/v1/products/${body.id}`;
    await staff.on(0).get(path);
    expect((await staff.on(1).get(path)).headers['cache-status']).toBe('flash-sale; hit');

    await staff.on(0).patch(path, { name: 'New' });
    for (const replica of [1, 0]) expect((await staff.on(replica).get(path)).body.name).toBe('New');
  });

  test('a replica refuses to start if any primary would evict, and says how to mend it', async () => {
    const { client } = (await shop.redis.primaries()).at(-1);
    await client.config('SET', 'maxmemory-policy', 'volatile-lru');
    const boot = shop
      .addReplica()
      .finally(() => client.config('SET', 'maxmemory-policy', 'noeviction'));
    await expect(boot).rejects.toThrow(/volatile-lru.*Set maxmemory-policy to noeviction/);
  });
});

describe('on a Cluster that serves on with one primary away', () => {
  const shop = useShop({ redisMode: 'cluster' });

  async function newSaleAndItsNode() {
    const sale = await shop.createSale();
    await win(shop.buyer(), sale.id);
    const key = keyOf(sale.id, 'held');
    const owns = (node) => node.client.exists(key).then(() => node);
    return { sale, key, node: await Promise.any(shop.redis.nodes.map(owns)) };
  }

  test("the tick keeps the other primaries' sales in step", async () => {
    for (const { client } of shop.redis.nodes) {
      await client.config('SET', 'cluster-require-full-coverage', 'no');
    }
    const kept = await newSaleAndItsNode();
    let lost = kept;
    while (lost.node === kept.node) lost = await newSaleAndItsNode();

    await lost.node.kill();
    await insertPurchases(shop, kept.sale.id, 3);
    await eventually(async () => expect(await kept.node.client.hlen(kept.key)).toBe(4));
  });
});
