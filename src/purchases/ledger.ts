import { Injectable } from '@nestjs/common';
import { SALE_CHANGED, type SaleState } from '../catalog/sale-state.js';
import { Transaction } from '../outbox/transaction.js';
import { Webhooks } from '../webhooks/webhooks.js';
import { bookingTime } from './books.js';
import { TRANSITIONS, type LifeEvent, type StoredStatus } from './lifecycle.js';
import { PURCHASE_COLUMNS } from './purchase-lookup.js';
import type { StoredPurchase } from './purchase.view.js';
import { pendingPurchase, type Win } from './win.js';

const INSERT_WINS = `
  INSERT INTO purchases AS p (id, buyer_id, email, price_minor, purchased_at,
    sale_id, seq, status, org, store, sku, currency, expires_at, sold_booked_at)
  SELECT w.id, w.buyer_id, w.email, w.price_minor, at,
    $2, $3::bigint + w.n, $4, $5, $6, $7, $8,
    CASE WHEN $4 = 'reserved' THEN at + $9::int * interval '1 second' END,
    CASE WHEN $4 = 'confirmed' THEN ${bookingTime('at')} END
  FROM ROWS FROM (json_to_recordset($1) AS (
      id uuid, "buyerId" text, email text, "priceMinor" bigint, "purchasedAt" bigint))
    WITH ORDINALITY AS w (id, buyer_id, email, price_minor, purchased_ms, n),
    to_timestamp(w.purchased_ms / 1000.0) AS at`;

const MOVE = `
  UPDATE purchases p SET seq = $2::bigint + moved.n, status = moved.status, version = version + 1,
    payment_reference = coalesce($4, payment_reference),
    paid_at = CASE WHEN $4 IS NULL THEN paid_at ELSE now() END,
    expires_at = CASE WHEN moved.status <> 'confirmed' THEN expires_at END,
    cancelled_at = CASE WHEN moved.status = 'cancelled' THEN now() END,
    sold_booked_at = coalesce(sold_booked_at,
      CASE WHEN moved.status = 'confirmed' THEN ${bookingTime('now()')} END),
    cancel_booked_at = CASE WHEN moved.status = 'cancelled' AND sold_booked_at IS NOT NULL
      THEN ${bookingTime('now(), sold_booked_at')} END
  FROM unnest($1::uuid[], $3::text[]) WITH ORDINALITY AS moved (id, status, n)
  WHERE p.id = moved.id RETURNING ${PURCHASE_COLUMNS}`;

/**
 * The only writer of purchases. The caller holds the sale's lock; each row written gets a fresh
 * `seq`, and Redis, the buyer's cache and the webhook receiver hear of it after the commit.
 */
@Injectable()
export class Ledger {
  constructor(private readonly webhooks: Webhooks) {}

  /** Stores wins as live purchases, skipping those whose id is known or whose buyer has one. */
  async admit(tx: Transaction, sale: SaleState, wins: Win[]): Promise<StoredPurchase[]> {
    const status = sale.holdSeconds === null ? 'confirmed' : 'reserved';
    // Only what Postgres decides comes back: a crowd is waiting, and whole rows are slow to read.
    const rows = await tx.query<Pick<StoredPurchase, 'id' | 'expiresAt' | 'version'>>(
      `${INSERT_WINS} ON CONFLICT DO NOTHING RETURNING id, expires_at AS "expiresAt", version`,
      insertParameters(sale, wins, status),
    );
    const rowsById = new Map(rows.map((row) => [row.id, row]));
    const admitted = wins.flatMap((win): StoredPurchase | [] => {
      const row = rowsById.get(win.id);
      return row
        ? Object.assign(pendingPurchase(sale.id, sale, win), row, { status } as const)
        : [];
    });

    // Redis holds these units already, so their winners need not wait for it to catch up.
    tx.publishLater(SALE_CHANGED, { saleId: sale.id, productId: sale.productId });
    tx.changed(...admitted.map(({ buyerId }) => ({ user: buyerId })));
    for (const purchase of admitted) this.notify(tx, sale, status, purchase);
    return admitted;
  }

  /** Stores wins as rejected. A known one only gets a new `seq`, so that sync clears it again. */
  async reject(tx: Transaction, sale: SaleState, wins: Win[]): Promise<void> {
    await tx.query(
      `${INSERT_WINS} ON CONFLICT (id) DO UPDATE SET seq = excluded.seq`,
      insertParameters(sale, wins, 'rejected'),
    );
    this.announce(tx, sale, wins);
  }

  async move(
    tx: Transaction,
    sale: SaleState,
    event: LifeEvent,
    purchases: StoredPurchase[],
    paymentReference?: string,
  ): Promise<StoredPurchase[]> {
    const before = new Map(purchases.map(({ id, status }) => [id, status]));
    const statuses = purchases.map(({ status }) => {
      const next = TRANSITIONS[event][status];
      if (!next) throw new Error(`A ${status} purchase cannot ${event}`);
      return next;
    });
    const moved = await tx.query<StoredPurchase>(MOVE, [
      [...before.keys()],
      takeSeqs(sale, purchases.length),
      statuses,
      paymentReference,
    ]);

    this.announce(tx, sale, moved);
    for (const purchase of moved) {
      if (purchase.status !== before.get(purchase.id)) {
        this.notify(tx, sale, purchase.status, purchase);
      }
      if (event === 'pay') this.notify(tx, sale, 'paid', purchase);
    }
    return moved;
  }

  /** Puts `alias` in place of a buyer's id in these purchases, and forgets their email. */
  async anonymize(tx: Transaction, sale: SaleState, ids: string[], alias: string): Promise<void> {
    await tx.query(
      `UPDATE purchases p SET seq = $2::bigint + erased.n, buyer_id = $3, email = NULL
       FROM unnest($1::uuid[]) WITH ORDINALITY AS erased (id, n) WHERE p.id = erased.id`,
      [ids, takeSeqs(sale, ids.length), alias],
    );
    this.announce(tx, sale, []);
  }

  /** Also for a repeated request: the first may not have reached Redis or the cache yet. */
  announce(tx: Transaction, sale: SaleState, changed: { buyerId: string }[]): void {
    tx.publish(SALE_CHANGED, { saleId: sale.id, productId: sale.productId });
    tx.changed(...changed.map(({ buyerId }) => ({ user: buyerId })));
  }

  private notify(tx: Transaction, sale: SaleState, what: string, data: StoredPurchase): void {
    this.webhooks.send(tx, { type: `purchase.${what}`, timestamp: sale.now, data });
  }
}

/** Sets `count` numbers aside, and gives the one before them. A trigger carries them to the sale. */
function takeSeqs(sale: SaleState, count: number): number {
  sale.seq += count;
  return sale.seq - count;
}

function insertParameters(sale: SaleState, wins: Win[], status: StoredStatus): unknown[] {
  const { id, org, store, sku, currency, holdSeconds } = sale;
  const seq = takeSeqs(sale, wins.length);
  return [JSON.stringify(wins), id, seq, status, org, store, sku, currency, holdSeconds];
}
