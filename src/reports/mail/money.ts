import { UNUSUAL_MINOR_DIGITS } from '../../platform/currency.js';

/** Such as `EUR 1,990.00`, `JPY 500` and `KWD -1.250`. */
export function formatMoney(minor: number, currency: string): string {
  const digits = UNUSUAL_MINOR_DIGITS[currency] ?? 2;
  const text = String(Math.abs(minor)).padStart(digits + 1, '0');
  const point = text.length - digits;
  const whole = text.slice(0, point).replaceAll(/\B(?=(\d{3})+$)/g, ',');
  return `${currency} ${minor < 0 ? '-' : ''}${whole}${digits > 0 ? '.' : ''}${text.slice(point)}`;
}
