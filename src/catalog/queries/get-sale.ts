import { CachedQuery } from '../../cache/cached.js';
import { Cache } from '../../cache/decorators.js';
import { AllScope } from '../../cache/scopes.js';
import { Handles } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import { readSale } from '../sale-lookup.js';
import { SaleView } from '../sale.view.js';

export class GetSale extends CachedQuery<SaleView> {
  constructor(readonly id: string) {
    super();
  }
}

@Handles(GetSale)
export class GetSaleHandler {
  constructor(private readonly database: Database) {}

  @Cache('sales.get', AllScope, { hotMs: 500 })
  execute({ id }: GetSale) {
    return this.database.session((session) => readSale(session, { id, published: true }));
  }
}
