import { randomUUID } from 'node:crypto';
import { keyOf } from '../src/purchases/stock/keys.js';
import { atOnce, fromNow, gist, tally } from './support/answers.js';
import { eventually, useShop } from './support/index.js';
import { audit, expectSettled, insertPurchases, whileLocked, win } from './support/sales.js';

const shop = useShop({ replicas: 3, ownPostgres: true });

const didIWin = (buyer, sale) => buyer.get(`/v1/sales/${sale.id}/purchases/me`);
const availability = (sale) => shop.anonymous().get(`/v1/sales/${sale.id}/availability`);
const stored = (sale) =>
  shop.sql('SELECT id, buyer_id AS "buyerId" FROM purchases WHERE sale_id = $1', [sale.id]);
const idsOf = (purchases) => new Set(purchases.map(({ id }) => id));

test('three replicas that start at once on an empty database migrate it once', async () => {
  const runs = await shop.sql('SELECT DISTINCT count(*)::int FROM migrations GROUP BY name');
  expect(runs).toEqual([{ count: 1 }]);
});

describe('a buy', () => {
  test('is in Postgres by the time it is answered 201, and a repeat returns it', async () => {
    const sale = await shop.createSale({ store: 'leiden' });
    const buyer = shop.buyer('auth0|ann');
    const { status, body } = await buyer.buy(sale.id);
    expect(await stored(sale)).toEqual([{ id: body.id, buyerId: 'auth0|ann' }]);
    expect(status).toBe(201);
    expect(body).toEqual({
      id: expect.stringMatching(/^[\da-f-]{36}$/),
      saleId: sale.id,
      buyerId: 'auth0|ann',
      org: 'acme',
      store: 'leiden',
      sku: sale.product.sku,
      status: 'confirmed',
      priceMinor: 19_900,
      currency: 'EUR',
      purchasedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      expiresAt: null,
      paidAt: null,
      cancelledAt: null,
      paymentReference: null,
      version: 1,
    });
    expect(await buyer.buy(sale.id.toUpperCase())).toMatchObject({ status: 200, body });
    expect(await didIWin(buyer, sale)).toMatchObject({ status: 200, body });
    expect((await buyer.get(`/v1/purchases/${body.id}`)).body).toEqual(body);
    expect((await buyer.get('/v1/me/purchases')).body.items).toEqual([body]);
  });

  test.each([
    ['not_started', 'scheduled', { startsAt: fromNow(1800) }, {}],
    ['paused', 'paused', {}, { paused: true }],
    ['ended', 'ended', {}, { endsAt: fromNow(-1) }],
    ['ended', 'ended', { startsAt: fromNow(-7200), endsAt: fromNow(-3600) }, {}],
    ['sold_out', 'sold_out', { stock: 0 }, {}],
  ])('is refused as %s while the sale is %s', async (code, state, terms, patch) => {
    const sale = await shop.createSale(terms);
    await shop.staff().patch(`/v1/sales/${sale.id}`, patch);
    const buyer = shop.buyer();
    const refusal = await buyer.buy(sale.id);
    expect(refusal.body).toMatchObject({ status: 409, code });
    expect(refusal.headers['content-type']).toMatch(/^application\/problem\+json/);
    expect((await availability(sale)).body).toMatchObject({ state, remaining: sale.stock });
    expect(gist(await didIWin(buyer, sale))).toBe('404 not_found');
  });

  test('cannot tell an unpublished sale from one that does not exist', async () => {
    const [hidden, unknown] = [await shop.createSale({ published: false }), { id: randomUUID() }];
    for (const ask of [availability, (sale) => shop.buyer().buy(sale.id)]) {
      const answer = await ask(hidden);
      expect(gist(answer)).toBe('404 not_found');
      expect((await ask(unknown)).text).toBe(answer.text);
    }
  });

  test('succeeds once the start passes, with nobody opening the sale', async () => {
    const sale = await shop.createSale({ startsAt: fromNow(1) });
    const buyer = shop.buyer();
    const { purchasedAt } = await eventually(() => win(buyer, sale.id));
    expect(Date.parse(purchasedAt)).toBeGreaterThanOrEqual(Date.parse(sale.startsAt));
  });

  test("keeps a buyer's id as text, whatever is in it", async () => {
    const sale = await shop.createSale();
    const ids = [`'); DROP TABLE sales; --`, '{a}:*', '"\\\n', 'Zoë 🛒', 'null', '007', '7', ' 7'];
    for (const id of ids) {
      const purchase = await win(shop.buyer(id), sale.id);
      expect(purchase.buyerId).toBe(id);
      expect((await didIWin(shop.buyer(id), sale)).body).toEqual(purchase);
    }
    await expectSettled(shop, sale.id, { confirmed: ids.length });
  });
});

describe('a crowd', () => {
  test('of 500 over three replicas wins exactly the ten units that Postgres holds', async () => {
    const sale = await shop.createSale({ stock: 10 });
    const answers = await atOnce(500, () => shop.buyer().buy(sale.id));
    expect(tally(answers)['409 sold_out']).toBe(490);
    await expectSettled(shop, sale.id, { confirmed: 10, remaining: 0 });
    const won = answers.filter(({ status }) => status < 300).map(({ body }) => body);
    expect(idsOf(await stored(sale))).toEqual(idsOf(won));
  });

  test('loses nothing to a buyer who sends 50 buys at once', async () => {
    const sale = await shop.createSale({ stock: 5 });
    const eager = shop.buyer();
    const answers = await atOnce(50, () => eager.buy(sale.id));
    expect(idsOf(answers.map(({ body }) => body)).size).toBe(1);
    expect(tally(answers)).toEqual({ '201 confirmed': 1, '200 confirmed': 49 });
    await atOnce(4, () => win(shop.buyer(), sale.id));
    expect(new Set((await stored(sale)).map(({ buyerId }) => buyerId)).size).toBe(5);
  });

  test('buys no unit twice when Redis is wiped after the sell-out', async () => {
    const sale = await shop.createSale({ stock: 1 });
    const winner = shop.buyer();
    const body = await win(winner, sale.id);
    await shop.redis.wipe();
    const answers = await atOnce(30, () => shop.buyer().buy(sale.id));
    expect(tally(answers)).toEqual({ '409 sold_out': 30 });
    expect(await winner.buy(sale.id)).toMatchObject({ status: 200, body });
  });
});

describe('a win that Postgres has not committed', () => {
  test('is pending while Postgres hangs, losers are still answered, and it settles', async () => {
    const sale = await shop.createSale({ stock: 1 });
    const buyer = shop.buyer();
    shop.postgres.freeze();
    const first = await buyer.buy(sale.id);
    const later = await Promise.all([
      buyer.buy(sale.id),
      didIWin(buyer, sale),
      shop.buyer().buy(sale.id),
      didIWin(shop.buyer(), sale),
    ]).finally(() => shop.postgres.resume());

    expect(gist(first)).toBe('202 pending');
    expect(first.headers['retry-after']).toBe('1');
    expect(later.map(gist)).toEqual([
      '202 pending',
      '200 pending',
      '409 sold_out',
      '503 unavailable',
    ]);
    await expectSettled(shop, sale.id, { confirmed: 1 });
    const { body } = await buyer.get(String(first.headers.location));
    expect(body).toEqual({ ...first.body, status: 'confirmed', version: 1 });
  });

  test('is rejected if Postgres turns out to have no unit for it', async () => {
    const sale = await shop.createSale({ stock: 1 });
    const buyer = shop.buyer();
    // With no new seq, Redis never hears of it.
    await shop.sql('UPDATE sales SET stock = 0 WHERE id = $1', [sale.id]);
    expect(gist(await buyer.buy(sale.id))).toBe('409 sold_out');
    expect(gist(await didIWin(buyer, sale))).toBe('200 rejected');
    await expectSettled(shop, sale.id, { confirmed: 0, remaining: 0 });
  });

  test('outlives its replica and its job, and a retry elsewhere returns it', async () => {
    const sale = await shop.createSale({ stock: 1 });
    const buyer = shop.buyer();
    await whileLocked(shop, sale.id, async () => {
      const reply = buyer
        .on(2)
        .buy(sale.id)
        .then(gist, () => 'lost');
      await eventually(async () =>
        expect(await audit(shop, sale.id)).toMatchObject({ pending: 1 }),
      );
      await shop.replicas[2].kill();
      expect(['lost', '202 pending']).toContain(await reply);
      for (const key of await shop.redis.keys('{bull}:*')) await shop.redis.client.del(key);
    });
    await expectSettled(shop, sale.id, { confirmed: 1, remaining: 0 });
    const [body] = await stored(sale);
    expect(await buyer.buy(sale.id)).toMatchObject({ status: 200, body });
  });
});

describe('Postgres by itself', () => {
  test('refuses a purchase beyond the stock, and stock below what is held', async () => {
    const { id } = await shop.createSale({ stock: 2 });
    const oversold = { constraint: 'sales_never_oversold' };
    await expect(insertPurchases(shop, id, 3)).rejects.toMatchObject(oversold);
    await insertPurchases(shop, id, 2);
    const lowering = shop.sql('UPDATE sales SET stock = 1 WHERE id = $1', [id]);
    await expect(lowering).rejects.toMatchObject(oversold);
  });

  test("refuses a buyer's second live purchase", async () => {
    const { id } = await shop.createSale();
    await insertPurchases(shop, id, 1);
    const twice = { constraint: 'purchases_one_live_a_buyer' };
    await expect(insertPurchases(shop, id, 1)).rejects.toMatchObject(twice);
  });
});

describe('the audit', () => {
  test.each([
    ['a unit that Redis forgot', (redis, held, id) => redis.hdel(held, id)],
    ['a unit that nobody bought', (redis, held) => redis.hset(held, randomUUID(), 'ghost')],
    ["a unit under another buyer's name", (redis, held, id) => redis.hset(held, id, 'ghost')],
  ])('finds %s, and repairs nothing', async (_, damage) => {
    const sale = await shop.createSale();
    const { id } = await win(shop.buyer(), sale.id);
    await expectSettled(shop, sale.id, { stock: 10, remaining: 9, reserved: 0, confirmed: 1 });
    await damage(shop.redis.client, keyOf(sale.id, 'held'), id);
    expect((await audit(shop, sale.id)).consistent).toBe(false);
    expect((await audit(shop, sale.id)).consistent).toBe(false);
  });
});

test('a finished sale leaves Redis, and its winner still finds their purchase', async () => {
  const sale = await shop.createSale();
  const winner = shop.buyer();
  const body = await win(winner, sale.id);
  await shop.staff().patch(`/v1/sales/${sale.id}`, { endsAt: fromNow(-1) });
  const keys = () => shop.redis.keys(`sale:*${sale.id}*`);
  expect(await keys()).toHaveLength(3);
  for (const key of await keys()) expect(await shop.redis.client.ttl(key)).toBeGreaterThan(0);
  expect(await winner.buy(sale.id)).toMatchObject({ status: 200, body });

  await shop.sql(`UPDATE sales SET finishes_at = now() - interval '11 min' WHERE id = $1`, [
    sale.id,
  ]);
  await eventually(async () => expect(await keys()).toEqual([]));
  expect(await winner.buy(sale.id)).toMatchObject({ status: 200, body });
  expect((await didIWin(winner, sale)).body).toEqual(body);
  expect(gist(await shop.buyer().buy(sale.id))).toBe('409 ended');
  expect((await availability(sale)).body).toMatchObject({ state: 'ended', remaining: 9 });
  expect(await keys()).toEqual([]);

  await shop.staff().patch(`/v1/sales/${sale.id}`, { endsAt: fromNow(3600) });
  await win(shop.buyer(), sale.id);
  await expectSettled(shop, sale.id, { confirmed: 2, remaining: 8 });
});
