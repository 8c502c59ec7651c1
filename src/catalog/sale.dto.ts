import {
  About,
  Amount,
  Currency,
  Flag,
  Integer,
  Nullable,
  Omittable,
  Opaque,
  Time,
  Uuid,
} from '../platform/http/fields.js';
import { PageQuery } from '../platform/http/page.js';
import { invalid } from '../platform/http/refusal.js';
import { MAX_STOCK } from './entities/sale.entity.js';

const MAX_HOLD_SECONDS = 30 * 24 * 3600;

export const ENDS_BEFORE_START = invalid({
  field: 'endsAt',
  message: 'endsAt must be after startsAt',
});

export class NewSale {
  @Uuid()
  readonly productId!: string;

  @Integer(0, MAX_STOCK)
  readonly stock!: number;

  @Amount()
  readonly priceMinor!: number;

  @Currency()
  readonly currency!: string;

  @Time()
  readonly startsAt!: Date;

  @Time()
  readonly endsAt!: Date;

  @Omittable()
  @Nullable()
  @Amount()
  readonly listPriceMinor?: number | null;

  @About('How long a winner has to pay. Without it, a win is confirmed at once.')
  @Omittable()
  @Nullable()
  @Integer(1, MAX_HOLD_SECONDS)
  readonly holdSeconds?: number | null;

  @About("Defaults to the store in the caller's token.")
  @Omittable()
  @Nullable()
  @Opaque()
  readonly store?: string | null;

  @Omittable()
  @Flag()
  readonly published: boolean = true;
}

export class SalePatch {
  @About('Cannot rise once the sale has opened.')
  @Omittable()
  @Amount()
  readonly priceMinor?: number;

  @Omittable()
  @Nullable()
  @Amount()
  readonly listPriceMinor?: number | null;

  @Omittable()
  @Time()
  readonly startsAt?: Date;

  @About('A time in the past closes the sale now.')
  @Omittable()
  @Time()
  readonly endsAt?: Date;

  @Omittable()
  @Flag()
  readonly paused?: boolean;

  @Omittable()
  @Flag()
  readonly published?: boolean;
}

export class NewStockAdjustment {
  @About('Picked by the caller, so that a retry applies once.')
  @Uuid()
  readonly id!: string;

  @Integer(-MAX_STOCK, MAX_STOCK)
  readonly delta!: number;
}

export class SalesQuery extends PageQuery {
  @Omittable()
  @Time()
  readonly endsAfter?: Date;
}

export class PublicSalesQuery extends SalesQuery {
  @Omittable()
  @Opaque()
  readonly org?: string;
}
