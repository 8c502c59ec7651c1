import type { Staff } from '../../auth/caller.js';
import { Invalidates } from '../../cache/decorators.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Refusal } from '../../platform/http/refusal.js';
import { readSale } from '../sale-lookup.js';
import { NO_SUCH_SALE, lockSale, reviseSale, type SaleState } from '../sale-state.js';
import { ENDS_BEFORE_START, SalePatch } from '../sale.dto.js';
import { SaleView } from '../sale.view.js';

const PRICE_RISE = new Refusal('sale_started', 'The price cannot rise once the sale has opened.');

export class UpdateSale extends Message<SaleView | Refusal, Staff> {
  constructor(
    readonly id: string,
    readonly patch: SalePatch,
  ) {
    super();
  }
}

@Handles(UpdateSale)
export class UpdateSaleHandler {
  @Invalidates('sales', 'stock')
  async execute({ id, patch }: UpdateSale, staff: Staff, tx: Transaction) {
    const sale = await lockSale(tx, id);
    if (!sale || !staff.isStaffOf(sale)) return NO_SUCH_SALE;

    const hadOpened = sale.hadOpened || (sale.published && sale.startsAt <= sale.now);
    if (hadOpened && (patch.priceMinor ?? 0) > sale.priceMinor) return PRICE_RISE;
    if (invertsTimes(sale, patch)) return ENDS_BEFORE_START;

    await reviseSale(tx, sale, { ...patch, hadOpened });
    return readSale(tx, { id });
  }
}

/** A past end is exempt, because it closes a sale whether or not that has started. */
function invertsTimes(sale: SaleState, { startsAt, endsAt }: SalePatch): boolean {
  const movesTimes = endsAt ? endsAt > sale.now : startsAt !== undefined;
  return movesTimes && (endsAt ?? sale.endsAt) <= (startsAt ?? sale.startsAt);
}
