import {
  About,
  Amount,
  Count,
  Currency,
  Nullable,
  OneOf,
  Opaque,
  Text,
  Time,
  Uuid,
} from '../platform/http/fields.js';
import { notFound } from '../platform/http/refusal.js';
import { STORED_STATUSES, type Status, type StoredStatus } from './lifecycle.js';

export const NO_SUCH_PURCHASE = notFound('purchase');

export class PurchaseView {
  @Uuid()
  readonly id!: string;

  @Uuid()
  readonly saleId!: string;

  @Opaque()
  readonly buyerId!: string;

  @Opaque()
  readonly org!: string;

  @Nullable()
  @Opaque()
  readonly store!: string | null;

  @Text()
  readonly sku!: string;

  @OneOf(['pending', ...STORED_STATUSES])
  readonly status!: Status;

  @About('The price in force when the unit was taken.')
  @Amount()
  readonly priceMinor!: number;

  @Currency()
  readonly currency!: string;

  @Time()
  readonly purchasedAt!: Date;

  @About('When an unpaid hold ends.')
  @Nullable()
  @Time()
  readonly expiresAt!: Date | null;

  @Nullable()
  @Time()
  readonly paidAt!: Date | null;

  @Nullable()
  @Time()
  readonly cancelledAt!: Date | null;

  @Nullable()
  @Opaque()
  readonly paymentReference!: string | null;

  @About('Grows with each change, and so orders webhooks. 0 while pending.')
  @Count()
  readonly version!: number;
}

export interface StoredPurchase extends PurchaseView {
  readonly status: StoredStatus;
}

export const PURCHASE_FIELDS = [
  'id',
  'saleId',
  'buyerId',
  'org',
  'store',
  'sku',
  'status',
  'priceMinor',
  'currency',
  'purchasedAt',
  'expiresAt',
  'paidAt',
  'cancelledAt',
  'paymentReference',
  'version',
] as const satisfies (keyof PurchaseView)[];
