import {
  About,
  Amount,
  Currency,
  Nullable,
  Omittable,
  OneOf,
  Opaque,
} from '../platform/http/fields.js';
import { PageQuery } from '../platform/http/page.js';
import { STORED_STATUSES, type StoredStatus } from './lifecycle.js';

export class NewPayment {
  @About("The payment provider's id. What becomes of it is final, so a retry gets the same answer.")
  @Opaque()
  readonly reference!: string;

  @About("If given, it must be the purchase's price.")
  @Omittable()
  @Nullable()
  @Amount()
  readonly amountMinor?: number | null;

  @Omittable()
  @Nullable()
  @Currency()
  readonly currency?: string | null;
}

export class Cancellation {
  @About('Cancel only if this reference paid for the purchase.')
  @Omittable()
  @Opaque()
  readonly reference?: string;

  @About('Cancel only if the purchase has this status.')
  @Omittable()
  @OneOf(STORED_STATUSES)
  readonly ifStatus?: StoredStatus;
}

export class PurchasesQuery extends PageQuery {
  @Omittable()
  @OneOf(STORED_STATUSES)
  readonly status?: StoredStatus;
}
