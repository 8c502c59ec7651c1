import pg from 'pg';
import { type Sale, purchaseOf } from './bodies.js';
import { setting } from './settings.js';

export interface PurchaseRow {
  id: string;
  buyer_id: string;
  purchased_at: Date;
  body: Sale;
}

export const pool = new pg.Pool({ connectionString: setting('DATABASE_URL'), max: 10 });

export const purchaseFrom = (row: PurchaseRow) =>
  purchaseOf(row.body, row.id, row.buyer_id, row.purchased_at);

export async function findSale(id: string) {
  const { rows } = await pool.query<{ body: Sale }>('SELECT body FROM sales WHERE id = $1', [id]);
  return rows[0]?.body;
}

export async function listPurchases(buyerId: string) {
  const { rows } = await pool.query<PurchaseRow>(
    `SELECT p.id, p.buyer_id, p.purchased_at, s.body
     FROM purchases p JOIN sales s ON s.id = p.sale_id
     WHERE p.buyer_id = $1 ORDER BY p.purchased_at DESC LIMIT 50`,
    [buyerId],
  );
  return { items: rows.map(purchaseFrom), nextCursor: null };
}
