import { Caller } from '../../auth/caller.js';
import { CachedQuery } from '../../cache/cached.js';
import { Cache } from '../../cache/decorators.js';
import { UserScope } from '../../cache/scopes.js';
import { Handles } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import { PageQuery, pageOf, withoutOrdinal, type Page } from '../../platform/http/page.js';
import { PURCHASE_COLUMNS, type ListedPurchase } from '../purchase-lookup.js';
import { PurchaseView } from '../purchase.view.js';

export class ListOwnPurchases extends CachedQuery<Page<PurchaseView>, Caller> {
  constructor(readonly page: PageQuery) {
    super();
  }
}

@Handles(ListOwnPurchases)
export class ListOwnPurchasesHandler {
  constructor(private readonly database: Database) {}

  @Cache('purchases.own', UserScope)
  async execute({ page }: ListOwnPurchases, { user }: UserScope) {
    const purchases = await this.database.query<ListedPurchase>(
      `SELECT ${PURCHASE_COLUMNS}, ordinal FROM purchases p
       WHERE buyer_id = $1 AND ordinal < $2 ORDER BY ordinal DESC LIMIT $3`,
      [user, page.cursor ?? Number.MAX_SAFE_INTEGER, page.limit + 1],
    );
    return pageOf(purchases, page, withoutOrdinal);
  }
}
