import pg from 'pg';
import type { Client } from './client.js';
import { eventually } from './eventually.js';
import type { Shop } from './shop.js';

/** Buys a unit and gives the committed purchase. On a busy machine, that may follow a 202. */
export async function win(buyer: Client, saleId: string) {
  let answer = await buyer.buy(saleId);
  while (answer.status === 202) answer = await buyer.buy(saleId);
  if (answer.status >= 300) throw new Error(`The buy answered ${answer.text}`);
  return answer.body;
}

export const audit = async (shop: Shop, saleId: string) =>
  (await shop.admin().get(`/v1/sales/${saleId}/audit`)).body;

/** Waits until nothing is pending, Redis agrees with Postgres, and the audit has these counts. */
export const expectSettled = (shop: Shop, saleId: string, counts: object) =>
  eventually(async () =>
    expect(await audit(shop, saleId)).toMatchObject({ pending: 0, consistent: true, ...counts }),
  );

/** Runs `work` while another transaction holds the sale's row, so that nothing can settle. */
export const whileLocked = <T>(shop: Shop, saleId: string, work: () => Promise<T>) =>
  whileHolding(
    shop,
    { text: 'SELECT FROM sales WHERE id = $1 FOR UPDATE', values: [saleId] },
    work,
  );

/** Runs `work` while another transaction holds whatever `lock` takes. */
export async function whileHolding<T>(
  shop: Shop,
  lock: string | pg.QueryConfig,
  work: () => Promise<T>,
) {
  const client = new pg.Client(shop.postgres.url);
  await client.connect();
  try {
    await client.query('BEGIN');
    await client.query(lock);
    return await work();
  } finally {
    await client.end();
  }
}

/** Writes confirmed purchases straight to Postgres, for buyers named `prefix` and a number. */
export const insertPurchases = (shop: Shop, saleId: string, count: number, prefix = 'buyer-') =>
  shop.sql(
    `INSERT INTO purchases
       (id, sale_id, seq, buyer_id, org, sku, status, price_minor, currency, purchased_at)
     SELECT gen_random_uuid(), id, seq + n, $3::text || n, org, 'PHONE', 'confirmed', price_minor,
       currency, now()
     FROM sales, generate_series(1, $2::int) AS n WHERE id = $1 ORDER BY n`,
    [saleId, count, prefix],
  );
