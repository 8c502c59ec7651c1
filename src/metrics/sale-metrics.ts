import { Injectable } from '@nestjs/common';
import { Database, only } from '../platform/database/database.js';
import { Tick } from '../purchases/settlement/tick.js';
import { StockMirror } from '../purchases/stock/stock-mirror.js';
import { StockSurvey } from '../purchases/stock/stock-survey.js';
import { by, gauge, type Family } from './family.js';

const MAX_SALE_SERIES = 20;
const MAX_SAMPLED_WINS = 100;

/** The state of the current sales, read from the stores. */
@Injectable()
export class SaleMetrics {
  constructor(
    private readonly database: Database,
    private readonly mirror: StockMirror,
    private readonly survey: StockSurvey,
    private readonly tick: Tick,
  ) {}

  async stock(): Promise<Family[]> {
    const sales = await this.database.query<{ id: string; free: number }>(
      `SELECT id, stock - reserved - confirmed AS free FROM sales
       WHERE published AND starts_at <= now() AND ends_at > now()
       ORDER BY starts_at DESC, ordinal DESC LIMIT ${MAX_SALE_SERIES}`,
    );
    const entries = sales.map(({ id, free }) => [id, free] as const);
    const help = `Units with no committed holder, in the ${MAX_SALE_SERIES} sales that opened last.`;
    return [gauge('stock_remaining', help, by('sale', entries, Number))];
  }

  /** Asks Redis alone, since wins pile up exactly when Postgres is away. */
  async pendingWins(): Promise<Family[]> {
    const parts = await Promise.all(this.survey.progressOf(this.tick.lastTracked));
    const sales = parts.flat().filter(({ pending }) => pending > 0);
    const agesMs = await Promise.all(sales.map(({ sale }) => this.oldestWinAgeMs(sale.id)));
    return [
      gauge(
        'pending_wins',
        'Wins in Redis that Postgres has yet to commit.',
        sales.reduce((sum, { pending }) => sum + pending, 0),
      ),
      gauge(
        'oldest_pending_win_age_seconds',
        `Age of the oldest pending win, among ${MAX_SAMPLED_WINS} sampled in each sale.`,
        Math.max(0, ...agesMs) / 1000,
      ),
    ];
  }

  async rejectedWins(): Promise<Family[]> {
    const rows = await this.database.query<{ count: number }>(
      `SELECT count(*) FROM sales JOIN purchases ON sale_id = sales.id AND status = 'rejected'
       WHERE finishes_at > now() - interval '1 hour' AND purchased_at > now() - interval '1 hour'`,
    );
    const help = 'Wins of the last hour that Postgres had no unit for.';
    return [gauge('rejected_wins', help, only(rows).count)];
  }

  private async oldestWinAgeMs(saleId: string): Promise<number> {
    const wins = await this.mirror.pendingWins(saleId, MAX_SAMPLED_WINS);
    const { now } = await this.mirror.counts(saleId);
    return now - Math.min(now, ...wins.map(({ purchasedAt }) => purchasedAt));
  }
}
