import { freePort } from '../src/cli/local/servers/free-port.js';
import { eventually, useShop } from './support/index.js';
import { expectSettled } from './support/sales.js';

const shop = useShop(async () => ({
  ownPostgres: true,
  env: { METRICS_PORT: String(await freePort()), RATE_LIMIT_BUYER: '3' },
}));

/** Our own series, less their common prefix. */
async function scrape() {
  const response = await fetch(`http://127.0.0.1:${shop.env.METRICS_PORT}/metrics`);
  expect(response.headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
  const lines = (await response.text()).matchAll(/^flash_sale_(\S+) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, series, value]) => [series, Number(value)]));
}

test('counts and times each outcome of a buy, and the refusals of the limiter', async () => {
  const sale = await shop.createSale({ stock: 1 });
  expect(await scrape()).toMatchObject({ [`stock_remaining{sale="${sale.id}"}`]: 1 });

  const winner = shop.buyer();
  const statuses = [];
  for (const buyer of [winner, winner, winner, winner, shop.buyer()]) {
    statuses.push((await buyer.buy(sale.id)).status);
  }
  expect(statuses).toEqual([201, 200, 200, 429, 409]);

  const metrics = await scrape();
  expect(metrics).toMatchObject({
    'buy_duration_seconds_count{outcome="won"}': 1,
    'buy_duration_seconds_count{outcome="repeated"}': 2,
    'buy_duration_seconds_count{outcome="refused"}': 1,
    'buy_duration_seconds_bucket{outcome="repeated",le="+Inf"}': 2,
    'refusals_total{code="sold_out"}': 1,
    'refusals_total{code="rate_limited"}': 1,
    'refusals_total{code="internal_error"}': 0,
    [`stock_remaining{sale="${sale.id}"}`]: 0,
  });
  expect(metrics['buy_duration_seconds_sum{outcome="won"}']).toBeGreaterThan(0);
});

test('counts a refusal that is sent before any route sees the request', async () => {
  const headers = { cookie: 'a'.repeat(20_000) };
  expect((await fetch(`${shop.replicas[0].url}/v1/sales`, { headers })).status).toBe(431);
  expect(await scrape()).toMatchObject({ 'refusals_total{code="headers_too_large"}': 1 });
});

test('counts cache lookups and loads by name', async () => {
  const staff = shop.staff({ org: 'readers' });
  for (let read = 0; read < 3; read++) await staff.get('/v1/products');
  expect(await scrape()).toMatchObject({
    'cache_lookups_total{name="products.list"}': 3,
    'cache_loads_total{name="products.list"}': 1,
  });
});

test('gives at most twenty sales a series', async () => {
  const sales = [];
  while (sales.length < 22) sales.push(await shop.createSale());
  const series = Object.keys(await scrape()).filter((name) => name.startsWith('stock_remaining'));
  expect(series).toHaveLength(20);
  expect(series).toContain(`stock_remaining{sale="${sales[21].id}"}`);
});

test('shows what waits and what has failed in the outbox', async () => {
  await shop.sql(
    `INSERT INTO outbox (id, topic, payload, created_at, due_at) VALUES
       (gen_random_uuid(), 'webhook', '{}', now() - interval '10 min', now() + interval '1 hour'),
       (gen_random_uuid(), 'webhook', '{}', now() - interval '3 days', NULL)`,
  );
  const metrics = await scrape();
  expect(metrics).toMatchObject({
    'outbox_waiting{topic="webhook"}': 1,
    'outbox_failed{topic="webhook"}': 1,
    'outbox_failed{topic="cache.invalidated"}': 0,
  });
  expect(metrics['outbox_oldest_age_seconds{topic="webhook"}']).toBeCloseTo(600, -2);
});

test('counts the wins that Postgres rejected', async () => {
  const sale = await shop.createSale({ stock: 2 });
  await shop.buyer().buy(sale.id);
  await expectSettled(shop, sale.id, { confirmed: 1 });
  // Redis now believes in a unit that Postgres does not have.
  await shop.sql('UPDATE sales SET stock = 1 WHERE id = $1', [sale.id]);
  await shop.buyer().buy(sale.id);
  await eventually(async () => expect(await scrape()).toMatchObject({ rejected_wins: 1 }));
});

test('is absent from the public port, and leaves its own port to the replica', async () => {
  expect((await shop.anonymous().get('/metrics')).status).toBe(404);
  expect(await shop.cli(['queues'])).toMatchObject({ code: 0, stderr: '' });
  await expect(shop.addReplica()).rejects.toThrow(/Cannot listen on METRICS_PORT/);
});

test('shows wins piling up while Postgres is away', async () => {
  const sale = await shop.createSale();
  await shop.buyer().buy(sale.id);
  // The tick must know the sale. The buy's own sync may bring one change to Redis, but not two.
  for (const stock of [4, 3]) {
    await shop.sql('UPDATE sales SET seq = seq + 1, stock = $2 WHERE id = $1', [sale.id, stock]);
    await eventually(async () => {
      const { body } = await shop.anonymous().get(`/v1/sales/${sale.id}/availability`);
      expect(body.remaining).toBe(stock - 1);
    });
  }

  await shop.postgres.kill();
  expect((await shop.buyer().buy(sale.id)).status).toBe(202);
  const metrics = await scrape();
  expect(metrics).toMatchObject({
    pending_wins: 1,
    'buy_duration_seconds_count{outcome="pending"}': 1,
    'store_up{store="postgres"}': 0,
    'source_up{source="outbox"}': 0,
    'source_up{source="queue"}': 1,
  });
  expect(metrics.oldest_pending_win_age_seconds).toBeGreaterThan(1);
  expect(metrics).not.toHaveProperty('rejected_wins');

  await shop.postgres.start();
  await eventually(async () =>
    expect(await scrape()).toMatchObject({ pending_wins: 0, oldest_pending_win_age_seconds: 0 }),
  );
});

test('shows when the last reported day ended', async () => {
  await shop.sql(`INSERT INTO reports VALUES ('2099-01-01', '2099-01-01Z', '2099-01-02Z')`);
  expect(await scrape()).toMatchObject({
    last_report_timestamp_seconds: Date.parse('2099-01-02Z') / 1000,
  });
});
