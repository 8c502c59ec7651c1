import type { PurchaseView } from './purchase.view.js';

/** A unit that Redis has set aside, and Postgres has yet to hear of. */
export interface Win {
  readonly id: string;
  readonly buyerId: string;
  readonly email: string | null;
  readonly priceMinor: number;
  readonly purchasedAt: number;
}

export function pendingPurchase(
  saleId: string,
  sale: Pick<PurchaseView, 'org' | 'store' | 'sku' | 'currency'>,
  win: Win,
): PurchaseView {
  return {
    id: win.id,
    saleId,
    buyerId: win.buyerId,
    org: sale.org,
    store: sale.store,
    sku: sale.sku,
    status: 'pending',
    priceMinor: win.priceMinor,
    currency: sale.currency,
    purchasedAt: new Date(win.purchasedAt),
    expiresAt: null,
    paidAt: null,
    cancelledAt: null,
    paymentReference: null,
    version: 0,
  };
}
