import { eventually, useShop } from './support/index.js';

const shop = useShop();

async function expectRanking(...sales) {
  const items = sales.map(({ product }, i) => ({
    rank: i + 1,
    productId: product.id,
    name: 'Phone',
  }));
  await eventually(async () => {
    expect((await shop.anonymous().get('/v1/best-sellers')).body).toEqual({ items });
    const stored = await shop.redis.client.zrange('best:{sellers}:ranking', '0', '-1');
    expect(stored).toEqual(sales.map(({ productId }) => productId));
  });
}

async function sell(sale, units) {
  const bought = await Promise.all(Array.from({ length: units }, () => shop.buyer().buy(sale.id)));
  return bought.map(({ body }) => body);
}

test('the ranking follows Postgres through retries, cancellations, a wipe and a restore', async () => {
  const [first, second] = [await shop.createSale(), await shop.createSale()];
  const unpaid = await shop.createSale({ holdSeconds: 600 });
  const purchases = await sell(first, 3);
  await sell(unpaid, 4);
  await sell(second, 1);
  const eager = shop.buyer();
  await Promise.all(Array.from({ length: 5 }, () => eager.buy(second.id)));
  await expectRanking(first, second);

  await shop.redis.stop();
  await shop.redis.start();
  for (const { id } of purchases.slice(1))
    await shop.staff().post(`/v1/purchases/${id}/cancellation`);
  await expectRanking(second, first);

  await shop.redis.kill();
  await shop.redis.start();
  await expectRanking(second, first);

  await shop.redis.wipe();
  await expectRanking(second, first);

  await shop.staff().patch(`/v1/sales/${second.id}`, { published: false });
  await expectRanking(first);
});
