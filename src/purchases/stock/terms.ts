import type { SaleState } from '../../catalog/sale-state.js';

const MINUTE_MS = 60_000;

/** This long after it finishes, a sale leaves Redis and Postgres answers for it. */
export const RETIRES_AFTER_MS = 10 * MINUTE_MS;

/** The keys' own expiry, for when no replica was up to unlink them. */
export const KEYS_EXPIRE_AFTER_MS = 60 * MINUTE_MS;

export function isRetired({ finishesAt, now }: Pick<SaleState, 'finishesAt' | 'now'>): boolean {
  return now.getTime() > finishesAt.getTime() + RETIRES_AFTER_MS;
}

/** What Redis must know of a sale to sell it. Times are in ms since 1970. */
export type Terms = ReturnType<typeof termsOf>;

export function termsOf(sale: SaleState) {
  const { org, store, sku, stock, priceMinor, currency, paused, published } = sale;
  return {
    org,
    store,
    sku,
    stock,
    priceMinor,
    currency,
    paused,
    published,
    startsAt: sale.startsAt.getTime(),
    endsAt: sale.endsAt.getTime(),
    keysExpireAt: sale.finishesAt.getTime() + KEYS_EXPIRE_AFTER_MS,
  };
}
