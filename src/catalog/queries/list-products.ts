import { LessThan } from 'typeorm';
import type { Staff } from '../../auth/caller.js';
import { CachedQuery } from '../../cache/cached.js';
import { Cache } from '../../cache/decorators.js';
import { OrganizationScope } from '../../cache/scopes.js';
import { Handles } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import { PageQuery, pageOf, type Page } from '../../platform/http/page.js';
import { Product } from '../entities/product.entity.js';
import { ProductView, productView } from '../product.view.js';

export class ListProducts extends CachedQuery<Page<ProductView>, Staff> {
  constructor(readonly page: PageQuery) {
    super();
  }
}

@Handles(ListProducts)
export class ListProductsHandler {
  constructor(private readonly database: Database) {}

  @Cache('products.list', OrganizationScope)
  async execute({ page }: ListProducts, { org }: OrganizationScope) {
    const products = await this.database.session(({ manager }) =>
      manager.find(Product, {
        where: { org, ...(page.cursor !== undefined && { ordinal: LessThan(page.cursor) }) },
        order: { ordinal: 'DESC' },
        take: page.limit + 1,
      }),
    );
    return pageOf(products, page, productView);
  }
}
