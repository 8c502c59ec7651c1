import type { Staff } from '../../auth/caller.js';
import { Invalidates } from '../../cache/decorators.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Refusal } from '../../platform/http/refusal.js';
import { Product } from '../entities/product.entity.js';
import { ProductPatch } from '../product.dto.js';
import { NO_SUCH_PRODUCT, ProductView, productView } from '../product.view.js';

const SOLD_ELSEWHERE = new Refusal(
  'forbidden',
  "This product is in a sale outside your store, so only the organization's staff may edit it.",
);

export class UpdateProduct extends Message<ProductView | Refusal, Staff> {
  constructor(
    readonly id: string,
    readonly patch: ProductPatch,
  ) {
    super();
  }
}

@Handles(UpdateProduct)
export class UpdateProductHandler {
  @Invalidates('products', 'sales', 'stock.best-sellers')
  async execute({ id, patch }: UpdateProduct, { org, store }: Staff, tx: Transaction) {
    const product = await tx.manager.findOne(Product, {
      where: { id, org },
      lock: { mode: 'for_no_key_update' },
    });
    if (!product) return NO_SUCH_PRODUCT;
    if (store !== null && (await isSoldOutside(tx, id, store))) return SOLD_ELSEWHERE;

    tx.changed({ org });
    return productView(await tx.manager.save(Object.assign(product, patch)));
  }
}

async function isSoldOutside(tx: Transaction, productId: string, store: string): Promise<boolean> {
  const sales = await tx.query(
    'SELECT FROM sales WHERE product_id = $1 AND store IS DISTINCT FROM $2 LIMIT 1',
    [productId, store],
  );
  return sales.length > 0;
}
