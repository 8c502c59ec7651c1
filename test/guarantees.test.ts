import fc from 'fast-check';
import { checkSale } from './drill/checker.js';
import { Journal } from './drill/journal.js';
import { Shoppers, anyStep } from './drill/shoppers.js';
import { assertNothingStranded, isLive, readPostgres } from './drill/stores.js';
import { eventually, useShop } from './support/index.js';

const BUYERS = 6;
const shop = useShop({ replicas: 2 });

/** Rounds run in order, and the steps of a round all at once. */
const histories = fc.record({
  stock: fc.integer({ min: 1, max: 4 }),
  holdSeconds: fc.constantFrom(600, 600, null),
  rounds: fc.array(fc.array(anyStep({ expire: 2, wipe: 2 }), { minLength: 1, maxLength: 5 }), {
    minLength: 4,
    maxLength: 12,
  }),
});

/** Brings a hold's deadline forward, and waits for the service or a rival step to end the hold. */
async function expire(journal, saleId, purchaseId) {
  const hold = `id = $1 AND status = 'reserved'`;
  await journal.record({ kind: 'expire', saleId, purchaseId }, undefined, async () => {
    await shop.sql(`UPDATE purchases SET expires_at = now() WHERE ${hold}`, [purchaseId]);
    return { status: 200 };
  });
  await eventually(async () =>
    expect(await shop.sql(`SELECT FROM purchases WHERE ${hold}`, [purchaseId])).toEqual([]),
  );
}

async function play({ rounds, ...terms }) {
  const sale = await shop.createSale(terms);
  const journal = new Journal();
  let turn = 0;
  const shoppers = new Shoppers(shop, sale, BUYERS, journal, () => turn++ % shop.replicas.length);
  const perform = ({ action, pick }) => {
    if (action === 'wipe') return shop.redis.wipe();
    if (action === 'expire') return expire(journal, sale.id, shoppers.recentPurchaseId(pick));
    return shoppers.perform({ action, pick });
  };
  for (const round of rounds) await Promise.all(round.map(perform));
  await eventually(() => assertNothingStranded(shop, sale.id));

  // Whatever happened, newcomers can buy exactly the units that are left.
  const { stock } = await readPostgres(shop, sale.id);
  await Promise.all(Array.from({ length: stock + 1 }, () => shoppers.buy(shop.buyer())));
  await eventually(() => assertNothingStranded(shop, sale.id));
  expect((await readPostgres(shop, sale.id)).purchases.filter(isLive)).toHaveLength(stock);

  expect(await checkSale(shop, journal, sale)).toEqual([]);
  const expected = [200, 201, 202, 409, 503];
  expect(journal.entries.filter(({ status }) => !expected.includes(status))).toEqual([]);
}

test(
  'no history of buys, payments, expiries, cancellations, adjustments and wipes breaks a guarantee',
  () =>
    fc.assert(fc.asyncProperty(histories, play), {
      seed: Number(process.env.TEST_SEED ?? 1),
      numRuns: Number(process.env.TEST_RUNS ?? 15),
      // Races do not repeat reliably enough to shrink.
      endOnFailure: true,
    }),
  180_000,
);
