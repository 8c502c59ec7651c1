import { ORG } from '../../harness/identity.js';

/** Has a purchase in every sale but the big one. */
export const REGULAR = 'regular';
export const STORE = 'north';

const PURCHASE = `
  INSERT INTO purchases (id, sale_id, seq, buyer_id, email, org, store, sku, status, price_minor,
    currency, purchased_at, sold_booked_at)
  SELECT gen_random_uuid(), s.id, n + 1, buyer, buyer || '@shop.example', org, store, 'PHONE',
    'confirmed', price_minor, currency, starts_at, starts_at`;

export const DAYS_OF_HISTORY = 91;

/**
 * Adds finished sales, and one open sale that `buyers` have bought out, with a webhook for each
 * that was never delivered. Returns that sale's id.
 */
export async function seed(shop, { sales, buyers }) {
  await shop.sql(
    `WITH product AS (
       INSERT INTO products (org, name, sku)
       SELECT $1, 'Phone ' || n, 'PHONE-' || n FROM generate_series(1, $3) n RETURNING id
     )
     INSERT INTO sales (product_id, org, store, stock, price_minor, currency, published,
       starts_at, ends_at, finishes_at)
     SELECT id, $1, $2, 100, 19900, 'EUR', true, now() - interval '${DAYS_OF_HISTORY} days', ended, ended
     FROM product, (SELECT now() - interval '90 days' AS ended) AS past`,
    [ORG, STORE, sales],
  );
  const [{ id }] = await shop.sql(
    `UPDATE sales SET stock = $1, starts_at = now() - interval '1 day',
       ends_at = now() + interval '1 day', finishes_at = now() + interval '1 day'
     WHERE ordinal = 1 RETURNING id`,
    [buyers],
  );
  await shop.sql(
    `${PURCHASE} FROM sales s, generate_series(1, $2) n, concat('seeded-', n) buyer WHERE s.id = $1`,
    [id, buyers],
  );
  await shop.sql(`${PURCHASE} FROM sales s, (VALUES (1, $2)) AS one (n, buyer) WHERE s.id <> $1`, [
    id,
    REGULAR,
  ]);
  await shop.sql(
    `INSERT INTO outbox (id, topic, payload)
     SELECT id, 'webhook', json_build_object('data', json_build_object('buyerId', buyer_id, 'id', id))
     FROM purchases WHERE sale_id = $1`,
    [id],
  );
  await shop.sql('VACUUM ANALYZE');
  return id;
}

export async function reopenEverySale(shop) {
  await shop.sql(
    `UPDATE sales SET ends_at = now() + interval '1 day', finishes_at = now() + interval '1 day'`,
  );
  await shop.sql('VACUUM ANALYZE sales');
}
