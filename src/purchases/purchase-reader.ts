import { Injectable } from '@nestjs/common';
import { Outbox } from '../outbox/outbox.js';
import { Batcher } from '../platform/async/batcher.js';
import { Database } from '../platform/database/database.js';
import { findLatest, findPurchases, type BuyerInSale } from './purchase-lookup.js';
import type { StoredPurchase } from './purchase.view.js';

const MAX_BATCH = 500;

/** Reads single purchases for a crowd: those asked for in one event-loop turn share a query. */
@Injectable()
export class PurchaseReader {
  private readonly byIds = new Batcher<string, StoredPurchase | undefined>(
    MAX_BATCH,
    async (ids) => {
      const found = await findPurchases(this.database, ids);
      const byId = new Map(found.map((purchase) => [purchase.id, purchase]));
      return this.onceInForce(ids.map((id) => byId.get(id)));
    },
  );
  private readonly byBuyers = new Batcher<BuyerInSale, StoredPurchase | undefined>(
    MAX_BATCH,
    async (wanted) => this.onceInForce(await findLatest(this.database, wanted)),
  );

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  byId(id: string): Promise<StoredPurchase | undefined> {
    return this.byIds.add(id);
  }

  latest(saleId: string, buyerId: string): Promise<StoredPurchase | undefined> {
    return this.byBuyers.add({ saleId, buyerId });
  }

  /** A worker elsewhere may have just committed these, and not yet invalidated their buyers' lists. */
  private async onceInForce(purchases: (StoredPurchase | undefined)[]) {
    if (purchases.some(Boolean)) await this.outbox.catchUp();
    return purchases;
  }
}
