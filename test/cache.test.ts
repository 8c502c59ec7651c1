import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { eventually, useShop } from './support/index.js';

const HIT = 'flash-sale; hit';
const MISS = 'flash-sale; fwd=miss';

const shop = useShop({ replicas: 2, separateCache: true });

const merchant = (claims = {}) => shop.staff({ org: randomUUID(), ...claims });
const statusOf = ({ headers }) => headers['cache-status'];
const idsIn = ({ body }) => body.items.map(({ id }) => id);
const priceSeenBy = async (staff) => (await staff.get('/v1/staff/sales')).body.items[0].priceMinor;

async function reprice(staff, sale, priceMinor) {
  expect((await staff.patch(`/v1/sales/${sale.id}`, { priceMinor })).status).toBe(200);
}

/** Ends once both replicas serve the path from the cache. */
function warm(client, path = '/v1/staff/sales') {
  return eventually(async () => {
    for (const replica of [0, 1, 0]) expect(statusOf(await client.on(replica).get(path))).toBe(HIT);
  });
}

describe('scopes', () => {
  test('two merchants never share an entry, and a write leaves the other warm', async () => {
    const [ours, theirs] = [merchant(), merchant()];
    const mine = await shop.createSale({ store: 'north' }, ours);
    const other = await shop.createSale({ store: 'north' }, theirs);
    const lists = [
      ['/v1/products', 'productId'],
      ['/v1/staff/sales', 'id'],
      ['/v1/staff/stores/north/sales', 'id'],
    ];
    for (const [path, field] of lists) {
      await warm(ours, path);
      expect(idsIn(await theirs.get(path))).toEqual([other[field]]);
      expect(idsIn(await ours.get(path))).toEqual([mine[field]]);
    }
    await warm(ours, `/v1/products/${mine.productId}`);
    expect((await theirs.get(`/v1/products/${mine.productId}`)).status).toBe(404);

    await ours.patch(`/v1/products/${mine.productId}`, { name: 'Renamed' });
    for (const [path] of [...lists, [`/v1/products/${mine.productId}`]]) {
      const read = await ours.get(path);
      expect([statusOf(read), read.text]).toEqual([MISS, expect.stringContaining('Renamed')]);
    }
    for (const [path] of lists) expect(statusOf(await theirs.get(path))).toBe(HIT);
  });

  test("a store's staff get their own list, and a hit skips no guard", async () => {
    const org = randomUUID();
    const [head, north] = [merchant({ org }), merchant({ org, store: 'north' })];
    const northern = await shop.createSale({ store: 'north' }, head);
    await shop.createSale({ store: 'south' }, head);
    await warm(head);
    await warm(head, '/v1/staff/stores/south/sales');

    expect(idsIn(await north.get('/v1/staff/sales'))).toEqual([northern.id]);
    expect((await north.get('/v1/staff/stores/south/sales')).status).toBe(404);
    expect((await shop.as({ org }).get('/v1/staff/sales')).status).toBe(403);

    await reprice(head, northern, 5);
    expect(await priceSeenBy(north)).toBe(5);
    expect(statusOf(await head.get('/v1/staff/stores/south/sales'))).toBe(HIT);
  });

  test("the worker's and staff's writes refresh the buyer's list, and nobody else's", async () => {
    const sale = await shop.createSale();
    const [buyer, bystander] = [shop.buyer(), shop.buyer()];
    const statuses = async (client) =>
      (await client.get('/v1/me/purchases')).body.items.map(({ status }) => status);
    await warm(buyer, '/v1/me/purchases');
    await warm(bystander, '/v1/me/purchases');

    const { body: purchase } = await buyer.on(0).buy(sale.id);
    expect(await statuses(buyer.on(1))).toEqual(['confirmed']);
    await shop.staff().on(0).post(`/v1/purchases/${purchase.id}/cancellation`);
    expect(await statuses(buyer.on(1))).toEqual(['cancelled']);

    const untouched = await bystander.get('/v1/me/purchases');
    expect([statusOf(untouched), untouched.body.items]).toEqual([HIT, []]);
  });

  test('public entries drop at once on the writing replica, and soon on the other', async () => {
    const staff = merchant();
    const sale = await shop.createSale({}, staff);
    const stranger = await shop.createSale({}, merchant());
    const paths = [`/v1/sales/${sale.id}`, `/v1/sales?org=${sale.org}`];
    for (const path of paths) await warm(shop.anonymous(), path);
    expect(idsIn(await staff.get(`/v1/sales?org=${stranger.org}`))).toEqual([stranger.id]);

    await reprice(staff.on(0), sale, 777);
    for (const path of paths) {
      expect((await shop.anonymous().on(0).get(path)).text).toContain('"priceMinor":777');
      await eventually(async () =>
        expect((await shop.anonymous().on(1).get(path)).text).toContain('"priceMinor":777'),
      );
    }
  });
});

test('random reads, writes and evictions never show a stale or foreign price', async () => {
  const future = { startsAt: '2100-01-01T00:00:00Z', endsAt: '2100-01-02T00:00:00Z' };
  const tenants = await Promise.all(
    [merchant(), merchant()].map(async (staff) => {
      const sale = await shop.createSale({ ...future, priceMinor: 0, store: 's' }, staff);
      return { staff, sale, answered: 0, writing: Promise.resolve() };
    }),
  );
  let lastPrice = 0;

  async function read(tenant, replica, path) {
    const atLeast = tenant.answered;
    const { body } = await tenant.staff.on(replica).get(path);
    expect(body.items.map(({ id }) => id)).toEqual([tenant.sale.id]);
    expect(body.items[0].priceMinor).toBeGreaterThanOrEqual(atLeast);
  }
  const steps = {
    readOrganization: (tenant, replica) => read(tenant, replica, '/v1/staff/sales'),
    readStore: (tenant, replica) => read(tenant, replica, '/v1/staff/stores/s/sales'),
    write: (tenant, replica) =>
      (tenant.writing = tenant.writing.then(async () => {
        const price = ++lastPrice;
        await reprice(tenant.staff.on(replica), tenant.sale, price);
        tenant.answered = price;
      })),
    async evict(_tenant, _replica, pick) {
      const keys = (await shop.cache.keys(pick % 3 ? 'ver:{sales*' : '*')).sort();
      const evicted = keys.filter((_, index) => (pick >> (index % 16)) & 1);
      await Promise.all(evicted.map((key) => shop.cache.client.del(key)));
    },
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(steps)), fc.nat(1), fc.nat(1), fc.nat());
  const rounds = fc.array(fc.array(step, { minLength: 1, maxLength: 5 }), { minLength: 8 });

  await fc.assert(
    fc.asyncProperty(rounds, async (run) => {
      for (const together of run) {
        await Promise.all(
          together.map(([name, who, replica, pick]) => steps[name](tenants[who], replica, pick)),
        );
      }
    }),
    { seed: 20_270_102, numRuns: 15, endOnFailure: true },
  );
});

describe('faults', () => {
  let staff, sale;
  beforeEach(async () => {
    staff = merchant();
    sale = await shop.createSale({ priceMinor: 20 }, staff);
    await warm(staff);
  });

  async function expectPriceEverywhere(price) {
    for (const replica of [0, 1]) expect(await priceSeenBy(staff.on(replica))).toBe(price);
  }

  test('a lost counter does not revive an old entry', async () => {
    await reprice(staff, sale, 10);
    await expectPriceEverywhere(10);
    expect(await shop.cache.client.del(`ver:{sales.organization}:org:${sale.org}`)).toBe(1);
    await expectPriceEverywhere(10);
  });

  test.each([
    ['garbage', (client, key) => client.set(key, 'not json')],
    ['cut short', async (client, key) => client.set(key, (await client.get(key)).slice(0, -9))],
    ['another type', (client, key) => client.multi().del(key).lpush(key, 'x').exec()],
  ])('entries and counters that are %s are replaced', async (_, corrupt) => {
    const corruptAll = async (kind) => {
      const keys = await shop.cache.keys(`${kind}:{sales.organization}*${sale.org}`);
      expect(keys).not.toEqual([]);
      for (const key of keys) await corrupt(shop.cache.client, key);
    };
    await corruptAll('q');
    await expectPriceEverywhere(20);
    await warm(staff);

    await corruptAll('ver');
    await expectPriceEverywhere(20);
    await reprice(staff, sale, 10);
    await expectPriceEverywhere(10);
  });

  const setMaxMemory = (bytes, policy) =>
    shop.cache.client.config('SET', 'maxmemory-policy', policy, 'maxmemory', bytes);
  test.each([
    ['frozen', () => shop.cache.freeze(), () => shop.cache.resume()],
    ['down', () => shop.cache.stop(), () => shop.cache.start()],
    ['full', () => setMaxMemory(1, 'noeviction'), () => setMaxMemory('256mb', 'allkeys-lru')],
  ])(
    'with the cache %s, reads and writes work, and nothing stale returns',
    async (_, hurt, mend) => {
      await hurt();
      try {
        await expectPriceEverywhere(20);
        await reprice(staff.on(0), sale, 10);
        await expectPriceEverywhere(10);
      } finally {
        await mend();
      }
      await expectPriceEverywhere(10);
      await warm(staff);
      await expectPriceEverywhere(10);
    },
  );

  test('a replica killed between its commit and its INCR leaves nothing stale', async () => {
    // The writer syncs the stock before it invalidates, and a frozen Redis holds it there.
    shop.redis.freeze();
    const patching = staff.on(0).patch(`/v1/sales/${sale.id}`, { priceMinor: 10 });
    const outcome = patching.catch(() => 'never answered');
    await eventually(async () =>
      expect(
        await shop.sql('SELECT FROM sales WHERE id = $1 AND price_minor = 10', [sale.id]),
      ).toEqual([{}]),
    );
    await shop.replicas[0].kill();
    shop.redis.resume();

    expect(await outcome).toBe('never answered');
    await eventually(async () => expect(await priceSeenBy(staff.on(1))).toBe(10));
    await shop.replicas[0].start();
  });

  test('a snapshot from before an invalidation is not believed by a new replica', async () => {
    await shop.cache.client.save();
    await reprice(staff.on(1), sale, 10);
    await eventually(async () => expect(await shop.sql('SELECT FROM outbox')).toEqual([]));
    await Promise.all([...shop.replicas, shop.cache].map((server) => server.kill()));
    await shop.cache.start();
    await shop.replicas[1].start();
    expect(await shop.cache.dump()).toContain(sale.id);
    expect(await priceSeenBy(staff.on(1))).toBe(10);
  });
});
