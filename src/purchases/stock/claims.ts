import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Caller } from '../../auth/caller.js';
import { NO_SUCH_SALE } from '../../catalog/sale-state.js';
import { Batcher } from '../../platform/async/batcher.js';
import { Refusal } from '../../platform/http/refusal.js';
import { RedisStore } from '../../platform/redis/redis-store.js';
import { Script } from '../../platform/redis/script.js';
import type { PurchaseView } from '../purchase.view.js';
import { pendingPurchase, type Win } from '../win.js';
import { keysOf } from './keys.js';
import type { Terms } from './terms.js';

type Holder = [place: number, id: string, isNew: boolean, win: Win | null];
type Reason = keyof typeof REFUSALS;

const BUY = new Script<[Reason | 'not_ready', string?, string?]>('buy.lua', import.meta.url);
const FIND_WINS = new Script<string[]>('find-wins.lua', import.meta.url);

const MAX_BATCH = 256;

export const REFUSALS = {
  sold_out: new Refusal('sold_out', 'The sale is sold out.'),
  not_started: new Refusal('not_started', 'The sale has not started.'),
  paused: new Refusal('paused', 'The sale is paused.'),
  ended: new Refusal('ended', 'The sale has ended.'),
  not_found: NO_SUCH_SALE,
};

export interface Holding {
  readonly id: string;
  /** This request took the unit, rather than an earlier one. */
  readonly isNew: boolean;
  /** Set until Redis has seen the purchase in Postgres. */
  readonly pending?: PurchaseView;
}

export type Claim = Holding | Refusal | 'not_ready';

/** Buyers' requests to Redis. Those of one event-loop turn for one sale share a script call. */
@Injectable()
export class Claims {
  private readonly buys = new Batcher<Caller, Claim, string>(MAX_BATCH, (buyers, saleId) =>
    this.buy(saleId, buyers),
  );
  private readonly lookups = new Batcher<string, PurchaseView | undefined, string>(
    MAX_BATCH,
    (buyerIds, saleId) => this.findWins(saleId, buyerIds),
  );

  constructor(private readonly redis: RedisStore) {}

  claim(saleId: string, buyer: Caller): Promise<Claim> {
    return this.buys.add(buyer, saleId);
  }

  pendingOf(saleId: string, buyerId: string): Promise<PurchaseView | undefined> {
    return this.lookups.add(buyerId, saleId);
  }

  private async buy(saleId: string, buyers: Caller[]): Promise<Claim[]> {
    const [reason, termsJson = '', holders = '[]'] = await this.redis.run(BUY, keysOf(saleId), [
      randomUUID().slice(0, -4),
      JSON.stringify(buyers.map(({ id }) => id)),
      JSON.stringify(buyers.map(({ email }) => email)),
    ]);

    const nothing = reason === 'not_ready' ? reason : REFUSALS[reason];
    const claims = buyers.map((): Claim => nothing);
    const pendingFrom = pendingReader(saleId, termsJson);
    for (const [place, id, isNew, win] of JSON.parse(holders) as Holder[]) {
      claims[place] = { id, isNew, pending: pendingFrom(win) };
    }
    return claims;
  }

  private async findWins(saleId: string, buyerIds: string[]) {
    const [termsJson = '', ...wins] = await this.redis.run(FIND_WINS, keysOf(saleId), buyerIds);
    return wins.map((win) => JSON.parse(win) as Win | null).map(pendingReader(saleId, termsJson));
  }
}

function pendingReader(saleId: string, termsJson: string) {
  let terms: Terms | undefined;
  return (win: Win | null): PurchaseView | undefined =>
    win ? pendingPurchase(saleId, (terms ??= JSON.parse(termsJson) as Terms), win) : undefined;
}
