import { serverNow } from './availability.js';
import { duration, money } from './format.js';

const REFUSALS = {
  sold_out: ['Sold out. You did not get one.', 'bad'],
  not_started: ['Not open yet. Wait for the countdown.', 'wait'],
  paused: ['The sale is paused. Try again when it resumes.', 'wait'],
  ended: ['The sale has ended.', 'bad'],
  not_found: ['This sale has been withdrawn.', 'bad'],
  unavailable: ['No answer yet. Press Buy again: you cannot end up with two.', 'wait'],
};

export function refusalOutcome({ code, message, retryAfterSeconds }) {
  if (code === 'rate_limited')
    return [`Too many clicks. Try again in ${retryAfterSeconds} s.`, 'wait'];
  return REFUSALS[code] ?? [message, 'bad'];
}

/** Words and tone, or nothing for a purchase that holds no unit. */
export function purchaseOutcome({ status, priceMinor, currency, expiresAt }) {
  const price = money(priceMinor, currency);
  if (status === 'confirmed') return [`It's yours, for ${price}.`, 'good'];
  if (status === 'pending')
    return ['One is set aside, but not yours yet. Check again in a moment.', 'wait'];
  if (status !== 'reserved') return [];

  const leftMs = Date.parse(expiresAt) - serverNow();
  return leftMs > 0
    ? [`Reserved for you. Pay ${price} within ${duration(leftMs)}.`, 'good']
    : ['The time to pay is over. Unless you paid, the unit is back on sale.', 'wait'];
}
