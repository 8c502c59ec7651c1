import type { Staff } from '../../auth/caller.js';
import { Invalidates } from '../../cache/decorators.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Product } from '../entities/product.entity.js';
import { NewProduct } from '../product.dto.js';
import { ProductView, productView } from '../product.view.js';

export class CreateProduct extends Message<ProductView, Staff> {
  constructor(readonly product: NewProduct) {
    super();
  }
}

@Handles(CreateProduct)
export class CreateProductHandler {
  @Invalidates('products.list')
  async execute({ product }: CreateProduct, { org }: Staff, tx: Transaction) {
    const created = tx.manager.create(Product, { ...product, org });
    await tx.manager.insert(Product, created);
    tx.changed({ org });
    return productView(created);
  }
}
