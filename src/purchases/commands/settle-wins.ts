import { Invalidates } from '../../cache/decorators.js';
import { freeUnits, lockSale } from '../../catalog/sale-state.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Ledger } from '../ledger.js';
import type { StoredPurchase } from '../purchase.view.js';
import { RETIRES_AFTER_MS } from '../stock/terms.js';
import type { Win } from '../win.js';

/** Gives the purchases that it made live. */
export class SettleWins extends Message<StoredPurchase[]> {
  constructor(
    readonly saleId: string,
    readonly wins: Win[],
  ) {
    super();
  }
}

/** Postgres has the last word on each win: Redis may have forgotten units that are sold. */
@Handles(SettleWins)
export class SettleWinsHandler {
  constructor(private readonly ledger: Ledger) {}

  @Invalidates('purchases', 'stock')
  async execute({ saleId, wins }: SettleWins, _: void, tx: Transaction) {
    const sale = await lockSale(tx, saleId);
    tx.changed();
    if (!sale) return [];

    // Only a Redis restored from before the sale was closed takes wins this late.
    const cutOff = sale.finishesAt.getTime() + RETIRES_AFTER_MS;
    const queue = wins
      .filter(({ purchasedAt }) => purchasedAt <= cutOff)
      .sort((a, b) => a.purchasedAt - b.purchasedAt);

    const free = freeUnits(sale);
    const admitted: StoredPurchase[] = [];
    while (queue.length > 0 && admitted.length < free) {
      const next = queue.splice(0, free - admitted.length);
      admitted.push(...(await this.ledger.admit(tx, sale, next)));
    }

    if (admitted.length < wins.length) {
      const live = new Set(admitted.map(({ id }) => id));
      await this.ledger.reject(
        tx,
        sale,
        wins.filter(({ id }) => !live.has(id)),
      );
    }
    return admitted;
  }
}
