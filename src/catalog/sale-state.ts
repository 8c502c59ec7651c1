import { INLINE, Topic } from '../outbox/topic.js';
import type { Transaction } from '../outbox/transaction.js';
import { DATABASE_DEADLINE_MS } from '../platform/database/data-source.js';
import type { Session } from '../platform/database/database.js';
import { notFound } from '../platform/http/refusal.js';
import { Sale } from './entities/sale.entity.js';

export const NO_SUCH_SALE = notFound('sale');

/** A sale or one of its purchases has changed, so whatever mirrors it must catch up. */
export const SALE_CHANGED = new Topic<{ saleId: string; productId: string }>(
  'sale.changed',
  INLINE,
);

/** A sale as the selling code needs it, with the time on Postgres's clock. */
export interface SaleState extends Omit<Sale, 'product' | 'ordinal' | 'listPriceMinor'> {
  readonly sku: string;
  readonly now: Date;
}

export const SELECT_SALE_STATE = `
  SELECT s.id, s.product_id AS "productId", s.org, s.store, p.sku, s.stock, s.reserved, s.confirmed,
    s.price_minor AS "priceMinor", s.currency, s.starts_at AS "startsAt", s.ends_at AS "endsAt",
    s.finishes_at AS "finishesAt", s.hold_seconds AS "holdSeconds", s.paused, s.published,
    s.had_opened AS "hadOpened", s.seq, now()
  FROM sales s JOIN products p ON p.id = s.product_id WHERE s.id = $1`;

export async function findSale(
  sql: Pick<Session, 'query'>,
  id: string,
): Promise<SaleState | undefined> {
  return (await sql.query<SaleState>(SELECT_SALE_STATE, [id]))[0];
}

// The holder may idle only for what is left of its deadline. Otherwise each transaction that a
// frozen replica has queued here would get the lock in turn, and keep it for a whole timeout.
const LOCK_SALE = `
  SELECT sale.*, set_config('idle_in_transaction_session_timeout', greatest(100,
    ${DATABASE_DEADLINE_MS} - 1000 * extract(epoch FROM clock_timestamp() - now()))::int::text, true)
  FROM (${SELECT_SALE_STATE} FOR NO KEY UPDATE OF s) sale`;

/** Every change to a sale or its purchases starts here, which puts them all in one order. */
export async function lockSale(tx: Transaction, id: string): Promise<SaleState | undefined> {
  return (await tx.query<SaleState>(LOCK_SALE, [id]))[0];
}

export function freeUnits({ stock, reserved, confirmed }: SaleState): number {
  return stock - reserved - confirmed;
}

/** Changes a locked sale, and tells those who follow it. */
export async function reviseSale(
  tx: Transaction,
  sale: SaleState,
  changes: Partial<Omit<Sale, 'product'>>,
): Promise<void> {
  const { endsAt = sale.endsAt } = changes;
  const finishesAt = endsAt > sale.now ? endsAt : sale.now;
  await tx.manager.update(Sale, sale.id, { ...changes, finishesAt, seq: sale.seq + 1 });
  announceSale(tx, sale);
}

export function announceSale(
  tx: Transaction,
  { id, productId, org, store }: Pick<Sale, 'id' | 'productId' | 'org' | 'store'>,
): void {
  tx.publish(SALE_CHANGED, { saleId: id, productId });
  tx.changed({ org, unit: store });
}
