import { Caller } from '../../auth/caller.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Unavailable, outage } from '../../platform/errors.js';
import { Refusal } from '../../platform/http/refusal.js';
import { isLive } from '../lifecycle.js';
import { PurchaseReader } from '../purchase-reader.js';
import { NO_SUCH_PURCHASE, PurchaseView } from '../purchase.view.js';
import { Claims } from '../stock/claims.js';

/** "Did I win?" */
export class GetOwnPurchase extends Message<PurchaseView | Refusal, Caller> {
  constructor(readonly saleId: string) {
    super();
  }
}

@Handles(GetOwnPurchase)
export class GetOwnPurchaseHandler {
  constructor(
    private readonly claims: Claims,
    private readonly purchases: PurchaseReader,
  ) {}

  async execute({ saleId }: GetOwnPurchase, buyer: Caller) {
    // Redis first: a win leaves it only after reaching Postgres, so none can slip between the two.
    const pending = await this.claims.pendingOf(saleId, buyer.id).catch(outage);
    const stored = await this.purchases.latest(saleId, buyer.id).catch(outage);

    if (stored && !(stored instanceof Unavailable) && isLive(stored)) return stored;
    // With a store away, "you have nothing" might be untrue.
    if (pending instanceof Unavailable) throw pending;
    if (stored instanceof Unavailable) {
      if (pending) return pending;
      throw stored;
    }
    return pending && pending.id !== stored?.id ? pending : (stored ?? NO_SUCH_PURCHASE);
  }
}
