import { Invalidates } from '../../cache/decorators.js';
import { lockSale } from '../../catalog/sale-state.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Ledger } from '../ledger.js';
import { allows } from '../lifecycle.js';
import { findPurchases } from '../purchase-lookup.js';

export class ExpireHolds extends Message<void> {
  constructor(
    readonly saleId: string,
    readonly overdueIds: string[],
  ) {
    super();
  }
}

@Handles(ExpireHolds)
export class ExpireHoldsHandler {
  constructor(private readonly ledger: Ledger) {}

  @Invalidates('purchases', 'stock')
  async execute({ saleId, overdueIds }: ExpireHolds, _: void, tx: Transaction) {
    const sale = await lockSale(tx, saleId);
    // A payment or another replica may have come first.
    const unpaid = (await findPurchases(tx, overdueIds)).filter((held) => allows('expire', held));
    if (sale && unpaid.length > 0) await this.ledger.move(tx, sale, 'expire', unpaid);
    else tx.changed();
  }
}
