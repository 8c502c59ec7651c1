import assert from 'node:assert/strict';
import type { Shop } from '../support/index.js';

// Nothing here comes from src/, so that a mistake there cannot hide itself.

const READ_SALE = `
  SELECT stock, seq::text,
    (SELECT coalesce(json_agg(p), '[]') FROM purchases p WHERE sale_id = s.id) AS purchases,
    (SELECT coalesce(json_agg(a), '[]') FROM stock_adjustments a WHERE sale_id = s.id) AS adjustments,
    (SELECT coalesce(json_agg(m), '[]') FROM payments m JOIN purchases p ON p.id = m.purchase_id
      WHERE sale_id = s.id) AS payments,
    (SELECT count(*)::int FROM purchases WHERE sale_id = s.id AND status = 'reserved'
      AND expires_at < now() - interval '2 s') AS "overdueHolds"
  FROM sales s WHERE id = $1`;

const READ_HASHES = `
  local hashes = {}
  for i, key in ipairs(KEYS) do hashes[i] = redis.call('HGETALL', key) end
  return hashes`;

export const isLive = ({ status }) => status === 'reserved' || status === 'confirmed';

export const saleKey = (saleId: string, part = 'meta') =>
  `sale:{${saleId.slice(0, 2)}}:${saleId}:${part}`;

/** A sale and all its rows, from one snapshot. */
export async function readPostgres(shop: Shop, saleId: string) {
  return (await shop.sql(READ_SALE, [saleId]))[0];
}

async function readRedis(shop: Shop, saleId: string) {
  const keys = ['meta', 'held', 'byBuyer', 'pending'].map((part) => saleKey(saleId, part));
  const hashes = (await shop.redis.client.eval(READ_HASHES, keys.length, ...keys)) as string[][];
  const [meta, held, byBuyer, pending] = hashes.map((flat) =>
    Object.fromEntries(flat.flatMap((field, i) => (i % 2 ? [] : [[field, flat[i + 1]]]))),
  );
  return { meta, held, byBuyer, pending };
}

/** Throws unless each unit is either held by a live purchase or on sale. It repairs nothing. */
export async function assertNothingStranded(shop: Shop, saleId: string) {
  const [stored, { meta, held, byBuyer, pending }] = await Promise.all([
    readPostgres(shop, saleId),
    readRedis(shop, saleId),
  ]);
  const live = stored.purchases.filter(isLive);
  assert.ok(stored.overdueHolds === 0, `${stored.overdueHolds} holds are past their deadline`);
  // Redis may lack a sale that nobody holds a unit of: the next buy loads it.
  if (!meta.cursor && live.length === 0) return;

  const count = (hash: object) => Object.keys(hash).length;
  assert.ok(count(pending) === 0, `${count(pending)} wins are still pending`);
  const agrees = ({ id, buyer_id }) => held[id] === buyer_id && byBuyer[buyer_id] === id;
  assert.ok(
    count(held) === live.length && count(byBuyer) === live.length && live.every(agrees),
    `Redis holds ${count(held)} units for ${count(byBuyer)} buyers, and Postgres ${live.length}`,
  );
  assert.ok(
    meta.cursor === stored.seq && meta.head === stored.seq,
    `Redis is at change ${meta.cursor}, and Postgres at ${stored.seq}`,
  );
  assert.equal(JSON.parse(meta.terms).stock, stored.stock, 'Redis has another stock than Postgres');
}
