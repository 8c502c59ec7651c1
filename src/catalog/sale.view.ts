import { ApiProperty } from '@nestjs/swagger';
import { LessThan, MoreThan, type FindOptionsWhere } from 'typeorm';
import type { Session } from '../platform/database/database.js';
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
import { pageOf, type Page } from '../platform/http/page.js';
import type { Refusal } from '../platform/http/refusal.js';
import { Sale } from './entities/sale.entity.js';
import { ProductView, productView } from './product.view.js';
import { NO_SUCH_SALE } from './sale-state.js';
import type { SalesQuery } from './sale.dto.js';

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

export async function readSale(
  session: Session,
  where: FindOptionsWhere<Sale>,
): Promise<SaleView | Refusal> {
  const sale = await salesWhere(session, where).getOne();
  return sale ? saleView(sale) : NO_SUCH_SALE;
}

/** Newest first. */
export async function readSales(
  session: Session,
  filter: FindOptionsWhere<Sale>,
  query: SalesQuery,
): Promise<Page<SaleView>> {
  const sales = await salesWhere(session, {
    ...filter,
    ...(query.cursor !== undefined && { ordinal: LessThan(query.cursor) }),
    ...(query.endsAfter && { endsAt: MoreThan(query.endsAfter) }),
  })
    .orderBy('sale.ordinal', 'DESC')
    .limit(query.limit + 1)
    .getMany();
  return pageOf(sales, query, saleView);
}

function salesWhere({ manager }: Session, where: FindOptionsWhere<Sale>) {
  return manager
    .createQueryBuilder(Sale, 'sale')
    .innerJoinAndSelect('sale.product', 'product')
    .where(where);
}

function saleView(sale: Sale): SaleView {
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
