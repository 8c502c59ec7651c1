import type { Caller } from '../auth/caller.js';
import { snakeCase } from '../platform/database/columns.js';
import { notFound } from '../platform/http/refusal.js';
import type { Status, StoredStatus } from './lifecycle.js';
import type { Terms, Win } from './stock/terms.js';

export const NO_SUCH_PURCHASE = notFound('purchase');

export class PurchaseView {
  readonly id!: string;
  readonly saleId!: string;
  readonly buyerId!: string;
  readonly org!: string;
  readonly store!: string | null;
  readonly sku!: string;
  readonly status!: Status;
  /** The price in force when the unit was taken. */
  readonly priceMinor!: number;
  readonly currency!: string;
  readonly purchasedAt!: Date;
  /** When an unpaid hold ends. */
  readonly expiresAt!: Date | null;
  readonly paidAt!: Date | null;
  readonly cancelledAt!: Date | null;
  readonly paymentReference!: string | null;
  /** Grows with each change, and so orders webhooks. 0 while pending. */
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

/** Selects a `StoredPurchase` from the table under the alias `p`. */
export const PURCHASE_COLUMNS = PURCHASE_FIELDS.map(
  (field) => `p.${snakeCase(field)} AS "${field}"`,
).join(', ');

export type ListedPurchase = StoredPurchase & { ordinal: number };

export function withoutOrdinal({ ordinal: _, ...purchase }: ListedPurchase): StoredPurchase {
  return purchase;
}

export function maySee(caller: Caller, purchase: PurchaseView): boolean {
  return purchase.buyerId === caller.id || caller.handlesPaymentsOf(purchase);
}

export function pendingPurchase(saleId: string, terms: Terms, win: Win): PurchaseView {
  return {
    id: win.id,
    saleId,
    buyerId: win.buyerId,
    org: terms.org,
    store: terms.store,
    sku: terms.sku,
    status: 'pending',
    priceMinor: win.priceMinor,
    currency: terms.currency,
    purchasedAt: new Date(win.purchasedAt),
    expiresAt: null,
    paidAt: null,
    cancelledAt: null,
    paymentReference: null,
    version: 0,
  };
}
