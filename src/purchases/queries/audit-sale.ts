import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN, Caller } from '../../auth/caller.js';
import { NO_SUCH_SALE, findSale, freeUnits, type SaleState } from '../../catalog/sale-state.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import { Refusal } from '../../platform/http/refusal.js';
import { isLive, type StoredStatus } from '../lifecycle.js';
import { AuditView } from '../stock.view.js';
import { StockMirror, type Counts } from '../stock/stock-mirror.js';
import { isRetired } from '../stock/terms.js';

const PAGE_SIZE = 1000;

/** A sync in flight is not a fault, so Redis gets longer than one tick to draw level. */
const LAG_ALLOWED_MS = 1500;
const RECHECK_MS = 20;

interface Holder {
  readonly id: string;
  readonly buyerId: string;
  readonly status: StoredStatus;
  readonly seq: number;
}

export class AuditSale extends Message<AuditView | Refusal, Caller> {
  constructor(readonly saleId: string) {
    super();
  }
}

/** Holds Redis against Postgres, and repairs nothing. */
@Handles(AuditSale)
export class AuditSaleHandler {
  constructor(
    private readonly database: Database,
    private readonly mirror: StockMirror,
  ) {}

  async execute({ saleId }: AuditSale, caller: Caller) {
    const deadline = performance.now() + LAG_ALLOWED_MS;
    for (;;) {
      const counts = await this.mirror.counts(saleId);
      const sale = await findSale(this.database, saleId);
      if (!sale || !(caller.has(ADMIN) || caller.isStaffOf(sale))) return NO_SUCH_SALE;

      const { stock, reserved, confirmed } = sale;
      const live = reserved + confirmed;
      const isMirrored = counts.cursor > 0 || (live > 0 && !isRetired(sale));
      if (isMirrored && counts.cursor !== sale.seq && performance.now() < deadline) {
        await sleep(RECHECK_MS);
        continue;
      }

      const { pending } = counts;
      const remaining = isMirrored ? Math.max(stock - counts.held, 0) : freeUnits(sale);
      const consistent = !isMirrored || (countsAgree(sale, counts) && (await this.allHeld(sale)));
      return { stock, remaining, pending, reserved, confirmed, consistent };
    }
  }

  private async allHeld({ id: saleId, seq: head }: SaleState): Promise<boolean> {
    for (let after = 0; ;) {
      const page = await this.database.query<Holder>(
        `SELECT id, buyer_id AS "buyerId", status, seq FROM purchases
         WHERE sale_id = $1 AND seq > $2 AND seq <= $3 ORDER BY seq LIMIT ${PAGE_SIZE}`,
        [saleId, after, head],
      );
      const last = page.at(-1);
      if (!last) return true;
      after = last.seq;

      const held = await this.mirror.holds(saleId, page);
      const differing = page.filter((purchase, index) => held[index] !== isLive(purchase));
      if (differing.length > 0 && (await this.anyUnchangedSince(head, differing))) return false;
    }
  }

  /** The sale goes on during the audit, and a purchase that changed meanwhile proves nothing. */
  private async anyUnchangedSince(head: number, purchases: Holder[]): Promise<boolean> {
    const unchanged = await this.database.query(
      'SELECT FROM purchases WHERE id = ANY($1) AND seq <= $2',
      [purchases.map(({ id }) => id), head],
    );
    return unchanged.length > 0;
  }
}

function countsAgree(sale: SaleState, counts: Counts): boolean {
  return (
    counts.cursor === sale.seq &&
    counts.terms?.stock === sale.stock &&
    counts.held === sale.reserved + sale.confirmed + counts.pending &&
    counts.buyers === counts.held
  );
}
