import { UNUSUAL_MINOR_DIGITS } from '../../platform/currency.js';

/** Such as `EUR 1,990.00`, `JPY 500` and `KWD -1.250`. */
export function formatMoney(minor: number, currency: string): string {
  const digits = UNUSUAL_MINOR_DIGITS[currency] ?? 2;
  const format = new Intl.NumberFormat('en-US', { minimumFractionDigits: digits });
  // A decimal string is formatted exactly, where a division might not be.
  return `${currency} ${format.format(`${minor}e-${digits}` as `${number}`)}`;
}
