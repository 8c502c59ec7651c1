import { Injectable } from '@nestjs/common';
import { SALE_CHANGED, SELECT_SALE_STATE, type SaleState } from '../../catalog/sale-state.js';
import { Subscriptions } from '../../outbox/subscriptions.js';
import { Coalescer } from '../../platform/async/coalescer.js';
import { Database } from '../../platform/database/database.js';
import { IS_LIVE } from '../lifecycle.js';
import { StockMirror } from './stock-mirror.js';
import { isRetired } from './terms.js';

const PAGE_SIZE = 600;

// One statement, so that the sale and its rows come from one snapshot.
const SELECT_PAGE = `
  SELECT sale.*, page.* FROM (${SELECT_SALE_STATE}) sale, (
    SELECT count(*) AS "rowCount", max(seq) AS "lastSeq",
      coalesce(json_agg(json_build_array(id, holder)), '[]')::text AS "rowsJson"
    FROM (
      SELECT id, seq, CASE WHEN ${IS_LIVE} THEN buyer_id END AS holder
      FROM purchases WHERE sale_id = $1 AND seq > $2 ORDER BY seq LIMIT ${PAGE_SIZE}) changed
  ) page`;

interface Snapshot extends SaleState {
  readonly rowCount: number;
  readonly lastSeq: number;
  readonly rowsJson: string;
}

/**
 * Brings Redis up to Postgres. Nothing else frees a unit or clears a pending win, and there is no
 * separate repair: a wipe is cursor 0, and a failover is an older cursor.
 */
@Injectable()
export class StockSync {
  private readonly runs = new Coalescer<SaleState | undefined>();

  constructor(
    private readonly database: Database,
    private readonly mirror: StockMirror,
    subscriptions: Subscriptions,
  ) {
    subscriptions.add(SALE_CHANGED, ({ payload }) => this.sync(payload.saleId));
  }

  /** Ends once Redis has all that was committed before the call. Gives the sale, if there is one. */
  sync(saleId: string): Promise<SaleState | undefined> {
    return this.runs.run(saleId, () => this.catchUp(saleId));
  }

  private async catchUp(saleId: string): Promise<SaleState | undefined> {
    let target: number | undefined;
    for (;;) {
      const cursor = await this.mirror.cursor(saleId);
      const [sale] = await this.database.query<Snapshot>(SELECT_PAGE, [saleId, cursor]);

      if (!sale || isRetired(sale)) {
        if (cursor > 0) await this.mirror.drop(saleId, sale ? 'if_settled' : 'always');
        return sale;
      }
      if (cursor > sale.seq) {
        // Postgres was restored from a backup, so Redis knows of things that never happened.
        await this.mirror.drop(saleId, 'always');
        continue;
      }

      target ??= sale.seq;
      if (cursor >= target) return sale;
      const to = sale.rowCount < PAGE_SIZE ? sale.seq : sale.lastSeq;
      const applied = await this.mirror.apply({ from: cursor, to, sale, rowsJson: sale.rowsJson });
      if (applied && to >= target) return sale;
    }
  }
}
