import { bookingTime } from '../../src/purchases/books.js';
import type { Shop } from './shop.js';

export const daysAgo = (days: number) =>
  new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

/** Confirmed purchases from the past, which the API cannot make. A buyer is named by their email. */
export async function sellAt(shop: Shop, saleId: string, time: string, emails: string[]) {
  await shop.sql(
    `INSERT INTO purchases (id, sale_id, seq, buyer_id, email, org, store, sku, status, price_minor,
       currency, purchased_at, sold_booked_at)
     SELECT gen_random_uuid(), s.id, s.seq + n, email, email, s.org, s.store, 'SKU', 'confirmed',
       s.price_minor, s.currency, $2, ${bookingTime('$2::timestamptz')}
     FROM sales s, unnest($3::text[]) WITH ORDINALITY AS buyer (email, n) WHERE s.id = $1`,
    [saleId, time, emails],
  );
}

/** As if no night had passed yet. */
export function forgetHistory(shop: Shop) {
  return shop.sql(`
    TRUNCATE purchases, reports, report_mails CASCADE;
    UPDATE books SET closed_until = NULL, opened_at = now()`);
}
