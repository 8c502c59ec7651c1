import { Injectable } from '@nestjs/common';
import { Background } from '../platform/async/background.js';
import { Bus } from '../platform/bus/bus.js';
import { Database } from '../platform/database/database.js';
import { ExpireHolds } from './commands/expire-holds.js';

const INTERVAL_MS = 250;
const BATCH_SIZE = 500;

/** Ends unpaid holds. Deadlines live only in Postgres, so no restart or loss of Redis drops one. */
@Injectable()
export class HoldExpiry {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    background: Background,
  ) {
    background.every(INTERVAL_MS, 'HoldExpiry', async (signal) => {
      while (!signal.aborted && (await this.expireBatch()) === BATCH_SIZE);
    });
  }

  private async expireBatch(): Promise<number> {
    const sales = await this.database.query<{ saleId: string; ids: string[] }>(
      `SELECT sale_id AS "saleId", array_agg(id::text) AS ids FROM (
         SELECT id, sale_id FROM purchases WHERE status = 'reserved' AND expires_at <= now()
         ORDER BY expires_at LIMIT ${BATCH_SIZE}) overdue
       GROUP BY sale_id ORDER BY random()`,
    );
    // In random order, so that the replicas share the sales rather than queue for the same one.
    for (const { saleId, ids } of sales) await this.bus.execute(new ExpireHolds(saleId, ids));
    return sales.flatMap(({ ids }) => ids).length;
  }
}
