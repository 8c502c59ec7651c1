/** The replies, with the same fields as the service's. */
export interface Buyer {
  sub: string;
  email: string;
}

export interface Sale {
  id: string;
  org: string;
  store: string | null;
  priceMinor: number;
  currency: string;
  product: { sku: string };
}

export function purchaseOf(sale: Sale, id: string, buyerId: string, purchasedAt: Date) {
  return {
    id,
    saleId: sale.id,
    buyerId,
    org: sale.org,
    store: sale.store,
    sku: sale.product.sku,
    status: 'confirmed',
    priceMinor: sale.priceMinor,
    currency: sale.currency,
    purchasedAt: purchasedAt.toISOString(),
    expiresAt: null,
    paidAt: null,
    cancelledAt: null,
    paymentReference: null,
    version: 1,
  };
}

export const SOLD_OUT = {
  title: 'Conflict',
  status: 409,
  code: 'sold_out',
  detail: 'This sale has sold out.',
};

export const RATE_LIMITED = {
  title: 'Too Many Requests',
  status: 429,
  code: 'rate_limited',
  detail: 'Too many requests. Try again later.',
};
