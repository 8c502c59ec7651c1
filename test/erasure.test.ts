import { randomUUID } from 'node:crypto';
import { freePort } from '../src/cli/local/servers/free-port.js';
import { eventually, useShop } from './support/index.js';

// Nothing listens for the webhooks, so they stay in the outbox with their buyers' ids.
const shop = useShop(async () => ({
  separateCache: true,
  env: {
    WEBHOOK_URL: `http://127.0.0.1:${await freePort()}`,
    WEBHOOK_SECRET: `whsec_${Buffer.from(randomUUID()).toString('base64')}`,
  },
}));

const erase = (id) => shop.admin().delete(`/v1/buyers/${encodeURIComponent(id)}`);
const end = (sale) =>
  shop.staff().patch(`/v1/sales/${sale.id}`, { endsAt: '2020-01-01T00:00:00Z' });

async function everythingStored() {
  const tables = await shop.sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
  const rows = await Promise.all(tables.map(({ tablename }) => shop.sql(`TABLE "${tablename}"`)));
  return [JSON.stringify(rows), await shop.redis.dump(), await shop.cache.dump()].join('\n');
}

async function newWinner() {
  const mark = randomUUID();
  const buyer = shop.as({ sub: `auth0|${mark}/{x}`, email: `${mark}@example.com` });
  const sale = await shop.createSale();
  const { body: purchase } = await buyer.buy(sale.id);
  await buyer.get('/v1/me/purchases');
  await buyer.get('/v1/me/purchases?limit=1');
  return { mark, buyer, sale, purchase };
}

test('a buyer is erased from every store once their sale has ended, and totals stay', async () => {
  const { mark, buyer, sale } = await newWinner();
  const other = shop.buyer();
  await other.buy(sale.id);
  expect((await erase(buyer.id)).body.code).toBe('sale_open');
  for (const store of [shop.redis, shop.cache]) expect(await store.dump()).toContain(mark);

  await end(sale);
  expect((await erase(buyer.id)).status).toBe(204);
  expect(await everythingStored()).not.toContain(mark);
  expect(shop.replicas[0].logs).not.toContain(mark);

  const { body: audit } = await shop.staff().get(`/v1/sales/${sale.id}/audit`);
  expect(audit).toMatchObject({ confirmed: 2, remaining: 8, consistent: true });
  expect((await other.buy(sale.id)).status).toBe(200);
  expect((await buyer.get('/v1/me/purchases')).body.items).toEqual([]);
});

test('a cancelled purchase in an open sale does not stand in the way', async () => {
  const { mark, buyer, purchase } = await newWinner();
  await shop.staff().post(`/v1/purchases/${purchase.id}/cancellation`);
  expect((await erase(buyer.id)).status).toBe(204);
  expect(await everythingStored()).not.toContain(mark);
});

test('with the cache away it is not reported done, and a retry finishes it', async () => {
  const { mark, buyer, sale } = await newWinner();
  await end(sale);
  await shop.cache.stop();
  expect((await erase(buyer.id)).status).toBe(503);

  await shop.cache.start();
  await eventually(async () => expect((await erase(buyer.id)).status).toBe(204));
  expect(await everythingStored()).not.toContain(mark);
});

test('only an admin erases, an unknown buyer is gone already, and NUL is refused', async () => {
  expect((await shop.staff().delete('/v1/buyers/ann')).status).toBe(403);
  expect((await erase('nobody')).status).toBe(204);
  expect((await erase('a\0b')).body.errors).toMatchObject([{ field: 'buyerId' }]);
});
