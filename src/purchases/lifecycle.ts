import { Refusal } from '../platform/http/refusal.js';

/** A `pending` purchase is only in Redis. Settling stores it as one of the first three. */
export const STORED_STATUSES = [
  'confirmed',
  'reserved',
  'rejected',
  'expired',
  'cancelled',
] as const;
export type StoredStatus = (typeof STORED_STATUSES)[number];
export type Status = 'pending' | StoredStatus;

export const IS_LIVE = `status IN ('reserved', 'confirmed')`;

export function isLive({ status }: { status: Status }): boolean {
  return status === 'reserved' || status === 'confirmed';
}

export type LifeEvent = 'pay' | 'cancel' | 'expire';

/** Every legal move of a stored purchase. */
export const TRANSITIONS: Record<LifeEvent, Partial<Record<StoredStatus, StoredStatus>>> = {
  pay: { reserved: 'confirmed', confirmed: 'confirmed', expired: 'confirmed' },
  cancel: { reserved: 'cancelled', confirmed: 'cancelled' },
  expire: { reserved: 'expired' },
};

export function allows(event: LifeEvent, { status }: { status: StoredStatus }): boolean {
  return status in TRANSITIONS[event];
}

export const PAYMENT_REFUSALS = {
  hold_expired: new Refusal('hold_expired', 'The hold expired and its unit is gone. Refund this.'),
  cancelled: new Refusal('cancelled', 'The purchase was cancelled or rejected. Refund this.'),
  already_paid: new Refusal('already_paid', 'Another reference paid for it. Refund this.'),
  amount_mismatch: new Refusal('amount_mismatch', 'The amount is not the price. Refund this.'),
};
export type PaymentRefusalCode = keyof typeof PAYMENT_REFUSALS;
