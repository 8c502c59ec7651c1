import { randomUUID } from 'node:crypto';
import { atOnce, fromNow, gist, tally } from './support/answers.js';
import { eventually, useShop } from './support/index.js';
import { expectSettled, win } from './support/sales.js';

const shop = useShop({ replicas: 2 });

const pay = ({ id }, reference = 'pay-1', more = {}) =>
  shop.payments().post(`/v1/purchases/${id}/payment`, { reference, ...more });
const cancel = ({ id }, conditions?, caller = shop.payments()) =>
  caller.post(`/v1/purchases/${id}/cancellation`, conditions);
const read = async ({ id }) => (await shop.payments().get(`/v1/purchases/${id}`)).body;
const edit = ({ id }, patch) => shop.staff().patch(`/v1/sales/${id}`, patch);
const adjust = (sale, delta, id = randomUUID()) =>
  shop.staff().post(`/v1/sales/${sale.id}/stock-adjustments`, { id, delta });
const buyEverywhere = async (sale) =>
  tally(await atOnce(2, (replica) => shop.buyer().on(replica).buy(sale.id)));
const expiry = (purchase) =>
  eventually(async () => expect((await read(purchase)).status).toBe('expired'));

async function holdTheLastUnit(holdSeconds = 600) {
  const sale = await shop.createSale({ stock: 1, holdSeconds });
  const buyer = shop.buyer();
  return { sale, buyer, purchase: await win(buyer, sale.id) };
}

async function lapsedHold() {
  const hold = await holdTheLastUnit();
  await shop.sql('UPDATE purchases SET expires_at = now() WHERE id = $1', [hold.purchase.id]);
  await expiry(hold.purchase);
  await expectSettled(shop, hold.sale.id, { remaining: 1 });
  return hold;
}

describe('a payment', () => {
  test('confirms a hold once, however often it is sent', async () => {
    const { sale, purchase } = await holdTheLastUnit();
    expect(purchase.status).toBe('reserved');
    expect(Date.parse(purchase.expiresAt) - Date.parse(purchase.purchasedAt)).toBe(600_000);

    const answers = await atOnce(3, () => pay(purchase));
    expect(tally(answers)).toEqual({ '200 confirmed': 3 });
    const paid = await read(purchase);
    expect(paid).toMatchObject({ paymentReference: 'pay-1', expiresAt: null, version: 2 });
    expect(paid.paidAt).toEqual(expect.any(String));
    for (const { body } of answers) expect(body).toEqual(paid);
    await expectSettled(shop, sale.id, { confirmed: 1, reserved: 0 });
  });

  test('is taken from one of several references, in a sale with no hold too', async () => {
    const purchase = await win(shop.buyer(), (await shop.createSale()).id);
    const answers = await atOnce(5, (n) => pay(purchase, `pay-${n}`));
    expect(tally(answers)).toEqual({ '200 confirmed': 1, '409 already_paid': 4 });
  });

  test('of the wrong amount or currency stays refused, and leaves the hold payable', async () => {
    const { purchase } = await holdTheLastUnit();
    expect(gist(await pay(purchase, 'a', { amountMinor: 199 }))).toBe('409 amount_mismatch');
    expect(gist(await pay(purchase, 'b', { currency: 'USD' }))).toBe('409 amount_mismatch');
    expect(gist(await pay(purchase, 'a', { amountMinor: 19_900 }))).toBe('409 amount_mismatch');
    expect(await read(purchase)).toEqual(purchase);
    const right = { amountMinor: 19_900, currency: 'eur' };
    expect(gist(await pay(purchase, 'c', right))).toBe('200 confirmed');
  });

  test('is taken while the sale is paused and ended', async () => {
    const { sale, purchase } = await holdTheLastUnit();
    await edit(sale, { paused: true, endsAt: fromNow(-1) });
    expect(gist(await pay(purchase))).toBe('200 confirmed');
  });

  test('that is late takes a free unit', async () => {
    const { sale, purchase } = await lapsedHold();
    expect(gist(await cancel(purchase))).toBe('409 hold_expired');
    expect(gist(await pay(purchase))).toBe('200 confirmed');
    expect(await buyEverywhere(sale)).toEqual({ '409 sold_out': 2 });
  });

  test("that is late leaves the new owner's unit, and stays refused once that is free", async () => {
    const { sale, purchase } = await lapsedHold();
    const successor = await win(shop.buyer(), sale.id);
    expect(gist(await pay(purchase))).toBe('409 hold_expired');
    expect(await read(successor)).toEqual(successor);
    await cancel(successor);
    expect(gist(await pay(purchase))).toBe('409 hold_expired');
    await expectSettled(shop, sale.id, { remaining: 1 });
  });

  test('that is late gives no second unit to a buyer who won again', async () => {
    const { sale, buyer, purchase } = await lapsedHold();
    await adjust(sale, 5);
    const second = await win(buyer, sale.id);
    expect(gist(await pay(purchase))).toBe('409 hold_expired');
    expect((await buyer.get(`/v1/sales/${sale.id}/purchases/me`)).body).toEqual(second);
  });

  test('that races its deadline and new buyers is never both taken and released', async () => {
    const sale = await shop.createSale({ stock: 100, holdSeconds: 600 });
    const holds = await atOnce(100, () => win(shop.buyer(), sale.id));
    await shop.sql(
      `UPDATE purchases SET expires_at = now() + ordinal % 10 * interval '100 ms' WHERE sale_id = $1`,
      [sale.id],
    );
    const outcomes = new Map();
    await atOnce(10, async () => {
      for (let hold = holds.pop(); hold; hold = holds.pop()) {
        await shop.buyer().buy(sale.id);
        const answer = await eventually(async () => {
          const attempt = await pay(hold);
          expect(attempt.status).not.toBe(503);
          return attempt;
        });
        outcomes.set(hold, gist(answer));
      }
    });
    for (const [hold, outcome] of outcomes) {
      const { status, paymentReference } = await read(hold);
      expect([
        ['200 confirmed', 'confirmed', 'pay-1'],
        ['409 hold_expired', 'expired', null],
      ]).toContainEqual([outcome, status, paymentReference]);
    }
    const confirmed = [...outcomes.values()].filter(
      (outcome) => outcome === '200 confirmed',
    ).length;
    await expectSettled(shop, sale.id, { confirmed });
  });
});

describe('a cancellation', () => {
  test('by the buyer frees their hold, and they may try again', async () => {
    const { sale, buyer, purchase } = await holdTheLastUnit();
    const { body } = await cancel(purchase, undefined, buyer);
    expect(body).toMatchObject({ status: 'cancelled', cancelledAt: expect.any(String) });
    expect(gist(await pay(purchase))).toBe('409 cancelled');
    const second = await win(buyer, sale.id);
    expect((await cancel(purchase, undefined, buyer)).body).toEqual(body);
    expect((await buyer.get('/v1/me/purchases')).body.items).toEqual([second, body]);
  });

  test('that is repeated refreshes a list that missed the first one', async () => {
    const { buyer, purchase } = await holdTheLastUnit();
    const listed = async () => (await buyer.get('/v1/me/purchases')).body.items[0].status;
    expect(await listed()).toBe('reserved');
    // As if the first request's replica had died between the commit and the invalidation.
    await shop.sql(`UPDATE purchases SET status = 'cancelled' WHERE id = $1`, [purchase.id]);
    expect(gist(await cancel(purchase))).toBe('200 cancelled');
    expect(await listed()).toBe('cancelled');
  });

  test("of a paid purchase is the shop's alone, and its payment cannot revive it", async () => {
    const { sale, buyer, purchase } = await holdTheLastUnit();
    await pay(purchase);
    expect(gist(await cancel(purchase, {}, buyer))).toBe('403 forbidden');
    const conditions = { reference: 'pay-1', ifStatus: 'confirmed' };
    const refunds = await atOnce(2, () => cancel(purchase, conditions));
    expect(tally(refunds)).toEqual({ '200 cancelled': 2 });
    expect(gist(await pay(purchase))).toBe('200 cancelled');
    await expectSettled(shop, sale.id, { confirmed: 0, remaining: 1 });
  });

  test('changes nothing when its condition does not hold', async () => {
    const { purchase } = await holdTheLastUnit();
    const { body: paid } = await pay(purchase);
    await pay(purchase, 'duplicate');
    expect(gist(await cancel(purchase, { reference: 'duplicate' }))).toBe('409 condition_failed');
    expect(gist(await cancel(purchase, { ifStatus: 'reserved' }))).toBe('409 condition_failed');
    expect(await read(purchase)).toEqual(paid);
  });

  test('sent ten times as the hold expires returns one unit', async () => {
    const { sale, purchase } = await holdTheLastUnit();
    await shop.sql('UPDATE purchases SET expires_at = now() WHERE id = $1', [purchase.id]);
    const answers = await atOnce(10, () => cancel(purchase));
    expect([{ '200 cancelled': 10 }, { '409 hold_expired': 10 }]).toContainEqual(tally(answers));
    await expectSettled(shop, sale.id, { remaining: 1 });
    expect(await buyEverywhere(sale)).toEqual({ '201 reserved': 1, '409 sold_out': 1 });
  });
});

describe('live control', () => {
  test.each([
    ['paused', true, false, '409 paused'],
    ['published', false, true, '404 not_found'],
    ['startsAt', fromNow(1800), fromNow(-60), '409 not_started'],
    ['endsAt', fromNow(-3600), fromNow(3600), '409 ended'],
  ])('%s is in force on every replica when the call returns', async (field, off, on, refusal) => {
    const sale = await shop.createSale();
    await edit(sale, { [field]: off });
    expect(await buyEverywhere(sale)).toEqual({ [refusal]: 2 });
    await edit(sale, { [field]: on });
    expect(await buyEverywhere(sale)).toEqual({ '201 confirmed': 2 });
  });

  test('a lower price applies to later buys only, and cannot be raised again', async () => {
    const sale = await shop.createSale({ startsAt: fromNow(1800) });
    expect((await edit(sale, { priceMinor: 25_000, startsAt: fromNow(-60) })).status).toBe(200);
    const early = await win(shop.buyer(), sale.id);
    await edit(sale, { priceMinor: 9900 });
    expect((await win(shop.buyer(), sale.id)).priceMinor).toBe(9900);
    expect((await read(early)).priceMinor).toBe(25_000);
    await edit(sale, { startsAt: fromNow(1800) });
    expect(gist(await edit(sale, { priceMinor: 9901 }))).toBe('409 sale_started');
  });

  test('five units added by a retried request sell exactly five more', async () => {
    const { sale } = await holdTheLastUnit();
    expect(await buyEverywhere(sale)).toEqual({ '409 sold_out': 2 });
    const id = randomUUID();
    for (const { body } of await atOnce(3, () => adjust(sale, 5, id))) expect(body.stock).toBe(6);
    expect(gist(await adjust(sale, 6, id))).toBe('409 adjustment_conflict');
    expect(await buyEverywhere(sale)).toEqual({ '201 reserved': 2 });
    const rest = await atOnce(20, () => shop.buyer().buy(sale.id));
    expect(tally(rest)).toEqual({ '201 reserved': 3, '409 sold_out': 17 });
  });

  test('stock goes down to what is held and no further', async () => {
    const sale = await shop.createSale();
    await win(shop.buyer(), sale.id);
    expect(gist(await adjust(sale, -10))).toBe('409 stock_in_use');
    expect(gist(await adjust(sale, 1_000_000))).toBe('400 invalid_request');
    expect((await adjust(sale, -9)).body.stock).toBe(1);
    expect(await buyEverywhere(sale)).toEqual({ '409 sold_out': 2 });
  });

  test('edits amid buys erase none of them', async () => {
    const sale = await shop.createSale({ stock: 40 });
    await Promise.all([
      atOnce(40, () => win(shop.buyer(), sale.id)),
      atOnce(5, (n) => edit(sale, { listPriceMinor: 30_000 + n })),
      atOnce(5, () => adjust(sale, 1)),
    ]);
    await expectSettled(shop, sale.id, { stock: 45, confirmed: 40, remaining: 5 });
  });
});

test('an unpaid hold goes to the next buyer, though every replica and Redis were lost', async () => {
  const { sale, purchase } = await holdTheLastUnit(2);
  await Promise.all(shop.replicas.map((replica) => replica.kill()));
  await shop.redis.wipe();
  await shop.replicas[0].start();
  await expiry(purchase);
  const next = await eventually(() => win(shop.buyer(), sale.id));
  expect(Date.parse(next.purchasedAt)).toBeGreaterThanOrEqual(Date.parse(purchase.expiresAt));
});
