import { Caller } from '../../auth/caller.js';
import { Invalidates } from '../../cache/decorators.js';
import { freeUnits, type SaleState } from '../../catalog/sale-state.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { only } from '../../platform/database/database.js';
import { Refusal } from '../../platform/http/refusal.js';
import { bookingTime } from '../books.js';
import { Payment } from '../entities/payment.entity.js';
import { Ledger } from '../ledger.js';
import { PAYMENT_REFUSALS, allows, isLive } from '../lifecycle.js';
import { findLatest, lockPurchase } from '../purchase-lookup.js';
import { NewPayment } from '../purchase.dto.js';
import { NO_SUCH_PURCHASE, PurchaseView, type StoredPurchase } from '../purchase.view.js';

/** Wrapped, because a refused payment is stored too, and a bare refusal would roll that back. */
export interface Recorded {
  readonly outcome: PurchaseView | Refusal;
}

export class RecordPayment extends Message<Recorded, Caller> {
  constructor(
    readonly purchaseId: string,
    readonly payment: NewPayment,
  ) {
    super();
  }
}

@Handles(RecordPayment)
export class RecordPaymentHandler {
  constructor(private readonly ledger: Ledger) {}

  @Invalidates('purchases', 'stock')
  async execute({ purchaseId, payment }: RecordPayment, caller: Caller, tx: Transaction) {
    tx.changed();
    const locked = await lockPurchase(tx, purchaseId, (seen) => caller.handlesPaymentsOf(seen));
    if (!locked) return { outcome: NO_SUCH_PURCHASE };
    const { sale, purchase } = locked;

    const { reference } = payment;
    const amountMinor = payment.amountMinor ?? purchase.priceMinor;
    const currency = payment.currency ?? purchase.currency;
    const earlier = await tx.manager.findOneBy(Payment, { purchaseId, reference });
    const outcome = earlier?.outcome ?? (await judge(tx, sale, purchase, amountMinor, currency));
    if (!earlier) {
      await tx.query(
        `INSERT INTO payments (purchase_id, reference, outcome, amount_minor, currency, booked_at)
         VALUES ($1, $2, $3, $4, $5, ${bookingTime('now()')})`,
        [purchaseId, reference, outcome, amountMinor, currency],
      );
    }

    if (outcome !== 'accepted') return { outcome: PAYMENT_REFUSALS[outcome] };
    if (earlier) {
      this.ledger.announce(tx, sale, [purchase]);
      return { outcome: purchase };
    }
    return { outcome: only(await this.ledger.move(tx, sale, 'pay', [purchase], reference)) };
  }
}

async function judge(
  tx: Transaction,
  sale: SaleState,
  purchase: StoredPurchase,
  amountMinor: number,
  currency: string,
): Promise<Payment['outcome']> {
  if (!allows('pay', purchase)) return 'cancelled';
  if (purchase.paymentReference !== null) return 'already_paid';
  if (amountMinor !== purchase.priceMinor || currency !== purchase.currency) {
    return 'amount_mismatch';
  }
  if (isLive(purchase)) return 'accepted';

  const [latest = purchase] = await findLatest(tx, [purchase]);
  return freeUnits(sale) > 0 && !isLive(latest) ? 'accepted' : 'hold_expired';
}
