import { Caller } from '../../auth/caller.js';
import { Invalidates } from '../../cache/decorators.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { only } from '../../platform/database/database.js';
import { Refusal } from '../../platform/http/refusal.js';
import { Purchase } from '../entities/purchase.entity.js';
import { Ledger } from '../ledger.js';
import { allows } from '../lifecycle.js';
import { lockPurchase, maySee } from '../purchase-lookup.js';
import { Cancellation } from '../purchase.dto.js';
import { NO_SUCH_PURCHASE, PurchaseView, type StoredPurchase } from '../purchase.view.js';

const CONDITION_FAILED = new Refusal(
  'condition_failed',
  'The purchase does not match reference or ifStatus, so nothing was changed.',
);
const ALREADY_EXPIRED = new Refusal('hold_expired', 'The hold has expired, and holds no unit.');
const NEVER_HELD = new Refusal('cancelled', 'The purchase was rejected, and holds no unit.');
const SHOP_ONLY = new Refusal('forbidden', 'Only the shop may cancel a confirmed purchase.');

export class CancelPurchase extends Message<PurchaseView | Refusal, Caller> {
  constructor(
    readonly id: string,
    readonly conditions: Cancellation,
  ) {
    super();
  }
}

@Handles(CancelPurchase)
export class CancelPurchaseHandler {
  constructor(private readonly ledger: Ledger) {}

  @Invalidates('purchases', 'stock')
  async execute({ id, conditions }: CancelPurchase, caller: Caller, tx: Transaction) {
    const locked = await lockPurchase(tx, id, (seen) => maySee(caller, seen));
    if (!locked) return NO_SUCH_PURCHASE;
    const { sale, purchase } = locked;

    if (!(await meets(tx, purchase, conditions))) return CONDITION_FAILED;
    if (purchase.status === 'cancelled') {
      this.ledger.announce(tx, sale, [purchase]);
      return purchase;
    }
    if (!allows('cancel', purchase)) {
      return purchase.status === 'expired' ? ALREADY_EXPIRED : NEVER_HELD;
    }
    if (purchase.status === 'confirmed' && !caller.handlesPaymentsOf(purchase)) return SHOP_ONLY;
    return only(await this.ledger.move(tx, sale, 'cancel', [purchase]));
  }
}

async function meets(
  tx: Transaction,
  { id, status, paymentReference }: StoredPurchase,
  { reference, ifStatus }: Cancellation,
): Promise<boolean> {
  if (reference !== undefined && reference !== paymentReference) return false;
  if (ifStatus === undefined || ifStatus === status) return true;
  if (status !== 'cancelled') return false;

  // A repeat must succeed as the first did, so it is held against the status that was cancelled.
  const { soldBookedAt } = await tx.manager.findOneByOrFail(Purchase, { id });
  return ifStatus === (soldBookedAt ? 'confirmed' : 'reserved');
}
