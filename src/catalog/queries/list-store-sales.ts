import type { Staff } from '../../auth/caller.js';
import { CachedQuery } from '../../cache/cached.js';
import { Cache } from '../../cache/decorators.js';
import { UnitScope } from '../../cache/scopes.js';
import { Handles } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import type { Page } from '../../platform/http/page.js';
import { readSales } from '../sale-lookup.js';
import { SalesQuery } from '../sale.dto.js';
import { SaleView } from '../sale.view.js';

export class ListStoreSales extends CachedQuery<Page<SaleView>, Staff> {
  constructor(readonly query: SalesQuery) {
    super();
  }
}

@Handles(ListStoreSales)
export class ListStoreSalesHandler {
  constructor(private readonly database: Database) {}

  @Cache('sales.store', UnitScope)
  execute({ query }: ListStoreSales, { org, unit }: UnitScope) {
    return this.database.session((session) => readSales(session, { org, store: unit }, query));
  }
}
