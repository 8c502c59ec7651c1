import { letter, type Letter } from './letter.js';
import { formatMoney } from './money.js';

export interface SummaryItem {
  readonly event: 'Bought' | 'Cancelled';
  readonly purchaseId: string;
  readonly productName: string;
  readonly priceMinor: number;
  readonly currency: string;
}

/** One buyer's day. */
export function summaryLetter(date: string, items: SummaryItem[]): Letter {
  const tables = ['Bought', 'Cancelled'].map((title) => ({
    title,
    columns: ['Product', 'Price', 'Purchase'],
    rows: items
      .filter(({ event }) => event === title)
      .map((item) => [
        item.productName,
        formatMoney(item.priceMinor, item.currency),
        item.purchaseId,
      ]),
  }));
  return letter(`Your purchases on ${date}`, [], tables);
}
