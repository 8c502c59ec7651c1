import { randomUUID } from 'node:crypto';
import { Invalidates } from '../../cache/decorators.js';
import { lockSale } from '../../catalog/sale-state.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Refusal } from '../../platform/http/refusal.js';
import { Ledger } from '../../purchases/ledger.js';
import { isLive } from '../../purchases/lifecycle.js';
import { findPurchases } from '../../purchases/purchase-lookup.js';
import { Webhooks } from '../../webhooks/webhooks.js';

const STILL_BUYING = new Refusal(
  'sale_open',
  'The buyer holds a live purchase in a sale that has not ended.',
);

export class AnonymizeBuyer extends Message<Refusal | undefined> {
  constructor(readonly buyerId: string) {
    super();
  }
}

/** Takes a buyer's id and email out of Postgres. Their purchases stay, so totals do too. */
@Handles(AnonymizeBuyer)
export class AnonymizeBuyerHandler {
  constructor(
    private readonly ledger: Ledger,
    private readonly webhooks: Webhooks,
  ) {}

  @Invalidates('purchases')
  async execute({ buyerId }: AnonymizeBuyer, _: void, tx: Transaction) {
    const alias = `erased:${randomUUID()}`;
    // In one order, so that two erasures cannot deadlock.
    const bought = await tx.query<{ saleId: string; ids: string[] }>(
      `SELECT sale_id AS "saleId", array_agg(id::text) AS ids FROM purchases
       WHERE buyer_id = $1 GROUP BY sale_id ORDER BY sale_id`,
      [buyerId],
    );

    for (const { saleId, ids } of bought) {
      const sale = await lockSale(tx, saleId);
      if (!sale) continue;
      if (sale.endsAt > sale.now && (await findPurchases(tx, ids)).some(isLive))
        return STILL_BUYING;
      await this.ledger.anonymize(tx, sale, ids, alias);
    }
    await this.webhooks.redact(tx, 'buyerId', buyerId, alias);
    tx.changed({ user: buyerId });
    return undefined;
  }
}
