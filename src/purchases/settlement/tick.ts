import { Injectable } from '@nestjs/common';
import { Background } from '../../platform/async/background.js';
import { Database } from '../../platform/database/database.js';
import { logFault } from '../../platform/telemetry/log.js';
import { StockSurvey, type Progress } from '../stock/stock-survey.js';
import { KEYS_EXPIRE_AFTER_MS, RETIRES_AFTER_MS } from '../stock/terms.js';
import { Settler } from './settler.js';

const INTERVAL_MS = 1000;

/** After a wipe every sale is behind, and must not take all of Postgres's connections. */
const MAX_AT_ONCE = 4;

interface TrackedSale {
  readonly id: string;
  readonly seq: number;
  readonly hasHolders: boolean;
  readonly retired: boolean;
}

/** Settles and syncs every sale that needs it, whatever was lost on the way. */
@Injectable()
export class Tick {
  /** As of the latest tick that Postgres answered. */
  lastTracked: readonly TrackedSale[] = [];
  private due: string[] = [];
  private readonly running = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly survey: StockSurvey,
    private readonly settler: Settler,
    background: Background,
  ) {
    background.every(INTERVAL_MS, 'Tick', async (signal) => {
      this.lastTracked = await this.trackedSales();
      const parts = this.survey.progressOf(this.lastTracked).map((part) =>
        part.catch((error: unknown) => {
          logFault('Tick', error);
          return [];
        }),
      );
      this.due = await salesBehind(parts);
      this.startDue(signal);
    });
  }

  /** Ends once every win that was pending at the call is in Postgres. */
  async settleAll(): Promise<void> {
    const parts = this.survey.progressOf(await this.trackedSales());
    for (const saleId of await salesBehind(parts)) await this.settler.settle(saleId);
  }

  /** Ends once Redis holds no win of this buyer's that Postgres lacks, and nothing outdated. */
  async settleAllOf(buyerId: string): Promise<void> {
    for (const { id } of await this.survey.heldBy(buyerId, await this.trackedSales())) {
      await this.settler.settle(id);
    }
  }

  /** Not awaited, so that one long reload delays neither other sales nor the next tick. */
  private startDue(signal: AbortSignal): void {
    while (this.running.size < MAX_AT_ONCE && !signal.aborted) {
      const saleId = this.due.pop();
      if (!saleId) return;
      if (this.running.has(saleId)) continue;
      this.running.add(saleId);
      void this.settler
        .settle(saleId)
        .catch((error: unknown) => logFault('Tick', error))
        .finally(() => {
          this.running.delete(saleId);
          this.startDue(signal);
        });
    }
  }

  /** Those that may have keys in Redis, so the cost does not grow with history. */
  private trackedSales(): Promise<TrackedSale[]> {
    return this.database.query(
      `SELECT id, seq, reserved + confirmed > 0 AS "hasHolders",
         finishes_at < now() - $1 * interval '1 ms' AS "retired"
       FROM sales WHERE finishes_at > now() - $2 * interval '1 ms'`,
      [RETIRES_AFTER_MS, KEYS_EXPIRE_AFTER_MS],
    );
  }
}

/** The most urgent last. */
async function salesBehind(parts: Promise<Progress<TrackedSale>[]>[]): Promise<string[]> {
  return (await Promise.all(parts))
    .flatMap((part) => part.filter(isBehind))
    .sort((a, b) => a.pending - b.pending)
    .map(({ sale }) => sale.id);
}

function isBehind({ sale, cursor, pending }: Progress<TrackedSale>): boolean {
  if (sale.retired) return cursor > 0;
  // A sale that nobody has bought from loads in one step, when somebody first asks.
  if (cursor === 0) return sale.hasHolders;
  return pending > 0 || cursor !== sale.seq;
}
