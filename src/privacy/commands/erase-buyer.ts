import { CacheStore } from '../../cache/cache-store.js';
import { Bus } from '../../platform/bus/bus.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Refusal } from '../../platform/http/refusal.js';
import { Tick } from '../../purchases/settlement/tick.js';
import { Limiters } from '../../rate-limit/limiters.js';
import { AnonymizeBuyer } from './anonymize-buyer.js';

export class EraseBuyer extends Message<Refusal | undefined> {
  constructor(readonly buyerId: string) {
    super();
  }
}

/** Every step can be repeated, so after a 503 the same request finishes the job. */
@Handles(EraseBuyer)
export class EraseBuyerHandler {
  constructor(
    private readonly bus: Bus,
    private readonly tick: Tick,
    private readonly cache: CacheStore,
    private readonly limiters: Limiters,
  ) {}

  async execute({ buyerId }: EraseBuyer) {
    // A win still in Redis would bring the buyer back into Postgres.
    await this.tick.settleAllOf(buyerId);
    const refusal = await this.bus.execute(new AnonymizeBuyer(buyerId));
    if (refusal) return refusal;

    await this.tick.settleAllOf(buyerId);
    await Promise.all([this.cache.erase(buyerId), this.limiters.forget(buyerId)]);
    return undefined;
  }
}
