import { Caller } from '../../auth/caller.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Refusal } from '../../platform/http/refusal.js';
import { maySee } from '../purchase-lookup.js';
import { PurchaseReader } from '../purchase-reader.js';
import { NO_SUCH_PURCHASE, PurchaseView } from '../purchase.view.js';

export class GetPurchase extends Message<PurchaseView | Refusal, Caller> {
  constructor(readonly id: string) {
    super();
  }
}

@Handles(GetPurchase)
export class GetPurchaseHandler {
  constructor(private readonly purchases: PurchaseReader) {}

  async execute({ id }: GetPurchase, caller: Caller) {
    const purchase = await this.purchases.byId(id);
    return purchase && maySee(caller, purchase) ? purchase : NO_SUCH_PURCHASE;
  }
}
