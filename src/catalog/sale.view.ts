import { ApiProperty } from '@nestjs/swagger';
import {
  About,
  Amount,
  Count,
  Currency,
  Flag,
  Nullable,
  Opaque,
  Time,
  Uuid,
} from '../platform/http/fields.js';
import type { Sale } from './entities/sale.entity.js';
import { ProductView, productView } from './product.view.js';

/** Nothing here depends on the clock or on purchases, so only an edit makes it stale. */
export class SaleView {
  @Uuid()
  readonly id!: string;

  @Opaque()
  readonly org!: string;

  @Nullable()
  @Opaque()
  readonly store!: string | null;

  @Uuid()
  readonly productId!: string;

  @ApiProperty()
  readonly product!: ProductView;

  @About('Every unit of the sale, taken or not. Its availability says how many remain.')
  @Count()
  readonly stock!: number;

  @Amount()
  readonly priceMinor!: number;

  @Nullable()
  @Amount()
  readonly listPriceMinor!: number | null;

  @Currency()
  readonly currency!: string;

  @Time()
  readonly startsAt!: Date;

  @Time()
  readonly endsAt!: Date;

  @Nullable()
  @Count()
  readonly holdSeconds!: number | null;

  @Flag()
  readonly paused!: boolean;

  @Flag()
  readonly published!: boolean;
}

export function saleView(sale: Sale): SaleView {
  return {
    id: sale.id,
    org: sale.org,
    store: sale.store,
    productId: sale.productId,
    product: productView(sale.product),
    stock: sale.stock,
    priceMinor: sale.priceMinor,
    listPriceMinor: sale.listPriceMinor,
    currency: sale.currency,
    startsAt: sale.startsAt,
    endsAt: sale.endsAt,
    holdSeconds: sale.holdSeconds,
    paused: sale.paused,
    published: sale.published,
  };
}
