import type { Staff } from '../../auth/caller.js';
import { CachedQuery } from '../../cache/cached.js';
import { Cache } from '../../cache/decorators.js';
import { OrganizationScope } from '../../cache/scopes.js';
import { Handles } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import type { Page } from '../../platform/http/page.js';
import { readSales } from '../sale-lookup.js';
import { SalesQuery } from '../sale.dto.js';
import { SaleView } from '../sale.view.js';

export class ListOrganizationSales extends CachedQuery<Page<SaleView>, Staff> {
  constructor(readonly query: SalesQuery) {
    super();
  }
}

@Handles(ListOrganizationSales)
export class ListOrganizationSalesHandler {
  constructor(private readonly database: Database) {}

  @Cache('sales.organization', OrganizationScope)
  execute({ query }: ListOrganizationSales, { org }: OrganizationScope) {
    return this.database.session((session) => readSales(session, { org }, query));
  }
}
