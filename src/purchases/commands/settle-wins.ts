import { Invalidates } from '../../cache/decorators.js';
import { freeUnits, lockSale } from '../../catalog/sale-state.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Ledger } from '../ledger.js';
import { RETIRES_AFTER_MS, type Win } from '../stock/terms.js';

export class SettleWins extends Message<void> {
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
    if (!sale) return tx.changed();

    // Only a Redis restored from before the sale was closed takes wins this late.
    const cutOff = sale.finishesAt.getTime() + RETIRES_AFTER_MS;
    const queue = wins
      .filter(({ purchasedAt }) => purchasedAt <= cutOff)
      .sort((a, b) => a.purchasedAt - b.purchasedAt);

    const free = freeUnits(sale);
    const admitted = new Set<string>();
    while (queue.length > 0 && admitted.size < free) {
      const next = queue.splice(0, free - admitted.size);
      for (const id of await this.ledger.admit(tx, sale, next)) admitted.add(id);
    }

    const others = wins.filter(({ id }) => !admitted.has(id));
    if (others.length > 0) await this.ledger.reject(tx, sale, others);
  }
}
