import { CachedQuery } from '../../cache/cached.js';
import { Cache } from '../../cache/decorators.js';
import { AllScope } from '../../cache/scopes.js';
import { Handles } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import type { Page } from '../../platform/http/page.js';
import { readSales } from '../sale-lookup.js';
import { PublicSalesQuery } from '../sale.dto.js';
import { SaleView } from '../sale.view.js';

export class ListPublicSales extends CachedQuery<Page<SaleView>> {
  constructor(readonly query: PublicSalesQuery) {
    super();
  }
}

@Handles(ListPublicSales)
export class ListPublicSalesHandler {
  constructor(private readonly database: Database) {}

  @Cache('sales.list', AllScope, { hotMs: 500 })
  execute({ query }: ListPublicSales) {
    const filter = { published: true, ...(query.org !== undefined && { org: query.org }) };
    return this.database.session((session) => readSales(session, filter, query));
  }
}
