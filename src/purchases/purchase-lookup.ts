import type { Caller } from '../auth/caller.js';
import { lockSale, type SaleState } from '../catalog/sale-state.js';
import { Transaction } from '../outbox/transaction.js';
import { snakeCase } from '../platform/database/columns.js';
import { Session, only } from '../platform/database/database.js';
import { IS_LIVE } from './lifecycle.js';
import { PURCHASE_FIELDS, type StoredPurchase } from './purchase.view.js';

type Sql = Pick<Session, 'query'>;

/** Selects a `StoredPurchase` from the table under the alias `p`. */
export const PURCHASE_COLUMNS = PURCHASE_FIELDS.map(
  (field) => `p.${snakeCase(field)} AS "${field}"`,
).join(', ');

export type ListedPurchase = StoredPurchase & { ordinal: number };

export interface BuyerInSale {
  readonly saleId: string;
  readonly buyerId: string;
}

export function findPurchases(sql: Sql, ids: string[]): Promise<StoredPurchase[]> {
  return sql.query(`SELECT ${PURCHASE_COLUMNS} FROM purchases p WHERE id = ANY($1)`, [ids]);
}

/** Each buyer's live purchase in their sale, or else their last one. */
export async function findLatest(
  sql: Sql,
  wanted: BuyerInSale[],
): Promise<(StoredPurchase | undefined)[]> {
  // OFFSET 0 keeps the planner on the buyer's few rows: it takes a new sale for an empty one.
  const found = await sql.query<StoredPurchase>(
    `SELECT latest.* FROM unnest($1::uuid[], $2::text[]) AS wanted (sale_id, buyer_id), LATERAL (
       SELECT ${PURCHASE_COLUMNS}
       FROM (SELECT * FROM purchases WHERE buyer_id = wanted.buyer_id OFFSET 0) p
       WHERE p.sale_id = wanted.sale_id ORDER BY ${IS_LIVE} DESC, ordinal DESC LIMIT 1) latest`,
    [wanted.map(({ saleId }) => saleId), wanted.map(({ buyerId }) => buyerId)],
  );
  const byKey = new Map(found.map((purchase) => [purchase.saleId + purchase.buyerId, purchase]));
  return wanted.map(({ saleId, buyerId }) => byKey.get(saleId + buyerId));
}

export function maySee(caller: Caller, purchase: StoredPurchase): boolean {
  return purchase.buyerId === caller.id || caller.handlesPaymentsOf(purchase);
}

/** Locks a purchase's sale, if the caller may see the purchase, and reads both under that lock. */
export async function lockPurchase(
  tx: Transaction,
  id: string,
  isVisible: (purchase: StoredPurchase) => boolean,
): Promise<{ sale: SaleState; purchase: StoredPurchase } | undefined> {
  const [seen] = await findPurchases(tx, [id]);
  const sale = seen && isVisible(seen) ? await lockSale(tx, seen.saleId) : undefined;
  return sale && { sale, purchase: only(await findPurchases(tx, [id])) };
}
