import type { Staff } from '../../auth/caller.js';
import { Invalidates } from '../../cache/decorators.js';
import { Transaction } from '../../outbox/transaction.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Refusal, invalid } from '../../platform/http/refusal.js';
import { MAX_STOCK } from '../entities/sale.entity.js';
import { StockAdjustment } from '../entities/stock-adjustment.entity.js';
import { readSale } from '../sale-lookup.js';
import { NO_SUCH_SALE, announceSale, freeUnits, lockSale, reviseSale } from '../sale-state.js';
import { NewStockAdjustment } from '../sale.dto.js';
import { SaleView } from '../sale.view.js';

const ID_REUSED = new Refusal('adjustment_conflict', 'This id was used with another delta.');
const TOO_MUCH = invalid({ field: 'delta', message: `delta must keep stock within ${MAX_STOCK}` });

export class AdjustStock extends Message<SaleView | Refusal, Staff> {
  constructor(
    readonly saleId: string,
    readonly adjustment: NewStockAdjustment,
  ) {
    super();
  }
}

@Handles(AdjustStock)
export class AdjustStockHandler {
  @Invalidates('sales', 'stock')
  async execute({ saleId, adjustment }: AdjustStock, staff: Staff, tx: Transaction) {
    const { id, delta } = adjustment;
    const sale = await lockSale(tx, saleId);
    if (!sale || !staff.isStaffOf(sale)) return NO_SUCH_SALE;

    const earlier = await tx.manager.findOneBy(StockAdjustment, { saleId, id });
    if (earlier) {
      if (earlier.delta !== delta) return ID_REUSED;
      // The first attempt may have died before the other stores heard of it.
      announceSale(tx, sale);
    } else {
      const free = freeUnits(sale);
      if (-delta > free) return new Refusal('stock_in_use', `Only ${free} units are not held.`);
      if (sale.stock + delta > MAX_STOCK) return TOO_MUCH;
      await tx.manager.insert(StockAdjustment, { saleId, id, delta });
      await reviseSale(tx, sale, { stock: sale.stock + delta });
    }
    return readSale(tx, { id: saleId });
  }
}
