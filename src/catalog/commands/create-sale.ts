import type { Staff } from '../../auth/caller.js';
import { Invalidates } from '../../cache/decorators.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Refusal } from '../../platform/http/refusal.js';
import { Product } from '../entities/product.entity.js';
import { Sale } from '../entities/sale.entity.js';
import { NO_SUCH_PRODUCT } from '../product.view.js';
import { readSale } from '../sale-lookup.js';
import { announceSale } from '../sale-state.js';
import { ENDS_BEFORE_START, NewSale } from '../sale.dto.js';
import { SaleView } from '../sale.view.js';

const OTHER_STORE = new Refusal(
  'forbidden',
  "A store's staff may create sales only for that store.",
);

export class CreateSale extends Message<SaleView | Refusal, Staff> {
  constructor(readonly sale: NewSale) {
    super();
  }
}

@Handles(CreateSale)
export class CreateSaleHandler {
  @Invalidates('sales')
  async execute({ sale }: CreateSale, staff: Staff, tx: Transaction) {
    const tenant = { org: staff.org, store: sale.store ?? staff.store };
    if (!staff.isStaffOf(tenant)) return OTHER_STORE;
    if (sale.endsAt <= sale.startsAt) return ENDS_BEFORE_START;
    if (!(await tx.manager.existsBy(Product, { id: sale.productId, org: staff.org }))) {
      return NO_SUCH_PRODUCT;
    }

    const created = tx.manager.create(Sale, { ...sale, ...tenant, finishesAt: sale.endsAt });
    await tx.manager.insert(Sale, created);
    announceSale(tx, created);
    return readSale(tx, { id: created.id });
  }
}
