import { CachedQuery } from '../../cache/cached.js';
import { Cache } from '../../cache/decorators.js';
import { AllScope } from '../../cache/scopes.js';
import { NO_SUCH_SALE, findSale, freeUnits } from '../../catalog/sale-state.js';
import { Handles } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import { Unavailable, outage } from '../../platform/errors.js';
import { Refusal } from '../../platform/http/refusal.js';
import { AvailabilityView, type SaleStatus } from '../stock.view.js';
import { StockMirror } from '../stock/stock-mirror.js';
import { termsOf, type Terms } from '../stock/terms.js';

export class GetAvailability extends CachedQuery<AvailabilityView> {
  constructor(readonly saleId: string) {
    super();
  }
}

@Handles(GetAvailability)
export class GetAvailabilityHandler {
  constructor(
    private readonly mirror: StockMirror,
    private readonly database: Database,
  ) {}

  @Cache('stock.availability', AllScope, { hotMs: 250, hotOnly: true })
  async execute({ saleId }: GetAvailability) {
    const counts = await this.mirror.counts(saleId).catch(outage);
    if (!(counts instanceof Unavailable) && counts.isReady && counts.terms) {
      return availability(counts.terms, counts.terms.stock - counts.held, counts.now);
    }
    const sale = await findSale(this.database, saleId);
    return sale ? availability(termsOf(sale), freeUnits(sale), sale.now.getTime()) : NO_SUCH_SALE;
  }
}

function availability(terms: Terms, remaining: number, now: number): AvailabilityView | Refusal {
  if (!terms.published) return NO_SUCH_SALE;
  const state = stateOf(terms, remaining, now);
  return { state, remaining: Math.max(remaining, 0), now: new Date(now) };
}

/** In the order that buy.lua checks them. */
function stateOf({ startsAt, endsAt, paused }: Terms, remaining: number, now: number): SaleStatus {
  if (now >= endsAt) return 'ended';
  if (paused) return 'paused';
  if (now < startsAt) return 'scheduled';
  return remaining > 0 ? 'open' : 'sold_out';
}
