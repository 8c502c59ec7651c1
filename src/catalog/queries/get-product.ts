import type { Staff } from '../../auth/caller.js';
import { CachedQuery } from '../../cache/cached.js';
import { Cache } from '../../cache/decorators.js';
import { OrganizationScope } from '../../cache/scopes.js';
import { Handles } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import { Product } from '../entities/product.entity.js';
import { NO_SUCH_PRODUCT, ProductView, productView } from '../product.view.js';

export class GetProduct extends CachedQuery<ProductView, Staff> {
  constructor(readonly id: string) {
    super();
  }
}

@Handles(GetProduct)
export class GetProductHandler {
  constructor(private readonly database: Database) {}

  @Cache('products.get', OrganizationScope)
  async execute({ id }: GetProduct, { org }: OrganizationScope) {
    const product = await this.database.session(({ manager }) =>
      manager.findOneBy(Product, { id, org }),
    );
    return product ? productView(product) : NO_SUCH_PRODUCT;
  }
}
