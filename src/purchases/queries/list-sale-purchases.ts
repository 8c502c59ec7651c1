import type { StreamableFile } from '@nestjs/common';
import type { Staff } from '../../auth/caller.js';
import { NO_SUCH_SALE, findSale } from '../../catalog/sale-state.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import { csvFile } from '../../platform/http/csv.js';
import { pageOf, withoutOrdinal, type Page } from '../../platform/http/page.js';
import { Refusal } from '../../platform/http/refusal.js';
import { STORED_STATUSES, type StoredStatus } from '../lifecycle.js';
import { PURCHASE_COLUMNS, type ListedPurchase } from '../purchase-lookup.js';
import { PurchasesQuery } from '../purchase.dto.js';
import { PURCHASE_FIELDS, PurchaseView } from '../purchase.view.js';

const EXPORT_PAGE_SIZE = 1000;

export class ListSalePurchases extends Message<
  Page<PurchaseView> | StreamableFile | Refusal,
  Staff
> {
  constructor(
    readonly saleId: string,
    readonly query: PurchasesQuery,
    readonly asCsv: boolean,
  ) {
    super();
  }
}

@Handles(ListSalePurchases)
export class ListSalePurchasesHandler {
  constructor(private readonly database: Database) {}

  async execute({ saleId, query, asCsv }: ListSalePurchases, staff: Staff) {
    const sale = await findSale(this.database, saleId);
    if (!sale || !staff.isStaffOf(sale)) return NO_SUCH_SALE;

    const statuses = query.status ? [query.status] : STORED_STATUSES;
    if (asCsv) return csvFile(`purchases-${saleId}`, PURCHASE_FIELDS, this.all(saleId, statuses));
    const purchases = await this.after(saleId, statuses, query.cursor ?? 0, query.limit + 1);
    return pageOf(purchases, query, withoutOrdinal);
  }

  /** A page at a time, so that a slow download holds no connection and little memory. */
  private async *all(saleId: string, statuses: readonly StoredStatus[]) {
    let page: ListedPurchase[] = [];
    do {
      page = await this.after(saleId, statuses, page.at(-1)?.ordinal ?? 0, EXPORT_PAGE_SIZE);
      yield page;
    } while (page.length === EXPORT_PAGE_SIZE);
  }

  /** Oldest first. Merging a run for each status lets one index serve with and without a filter. */
  private after(saleId: string, statuses: readonly StoredStatus[], ordinal: number, limit: number) {
    return this.database.query<ListedPurchase>(
      `SELECT ${PURCHASE_COLUMNS}, ordinal FROM unnest($2::text[]) AS wanted, LATERAL (
         SELECT * FROM purchases WHERE sale_id = $1 AND status = wanted AND ordinal > $3
         ORDER BY ordinal LIMIT $4) p
       ORDER BY ordinal LIMIT $4`,
      [saleId, statuses, ordinal, limit],
    );
  }
}
