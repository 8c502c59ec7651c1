import { LessThan, MoreThan, type FindOptionsWhere } from 'typeorm';
import type { Session } from '../platform/database/database.js';
import { pageOf, type Page } from '../platform/http/page.js';
import type { Refusal } from '../platform/http/refusal.js';
import { Sale } from './entities/sale.entity.js';
import { NO_SUCH_SALE } from './sale-state.js';
import type { SalesQuery } from './sale.dto.js';
import { saleView, type SaleView } from './sale.view.js';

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
