import { Caller } from '../../auth/caller.js';
import { NO_SUCH_SALE, type SaleState } from '../../catalog/sale-state.js';
import { withDeadline } from '../../platform/async/deadline.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { Unavailable } from '../../platform/errors.js';
import { Answer } from '../../platform/http/answer.js';
import { Refusal } from '../../platform/http/refusal.js';
import { isLive } from '../lifecycle.js';
import { PurchaseReader } from '../purchase-reader.js';
import { PurchaseView } from '../purchase.view.js';
import { WaitingRoom } from '../settlement/waiting-room.js';
import { SettleQueue } from '../settlement/settle-queue.js';
import { Claims, REFUSALS, type Claim } from '../stock/claims.js';
import { StockSync } from '../stock/stock-sync.js';
import { isRetired } from '../stock/terms.js';

/** How long a winner waits for Postgres before hearing "pending". */
const COMMIT_WAIT_MS = 2000;

/** Each further round needs Redis to have fallen behind Postgres again. */
const MAX_ROUNDS = 4;

export class Buy extends Message<Answer, Caller> {
  constructor(readonly saleId: string) {
    super();
  }
}

@Handles(Buy)
export class BuyHandler {
  onAnswer?: (status: number, elapsedMs: number) => void;

  constructor(
    private readonly claims: Claims,
    private readonly stockSync: StockSync,
    private readonly queue: SettleQueue,
    private readonly waitingRoom: WaitingRoom,
    private readonly purchases: PurchaseReader,
  ) {}

  async execute({ saleId }: Buy, buyer: Caller): Promise<Answer> {
    const deadline = performance.now() + COMMIT_WAIT_MS;
    const claim = await this.claims.claim(saleId, buyer);
    const answer =
      claim instanceof Refusal ? claim : await this.follow(claim, saleId, buyer, deadline);
    this.onAnswer?.(answer.status, performance.now() - (deadline - COMMIT_WAIT_MS));
    return answer;
  }

  /** The few requests that need Postgres: winners, and the first ones after Redis lost the sale. */
  private async follow(first: Claim, saleId: string, buyer: Caller, deadline: number) {
    const inTime = <T>(work: Promise<T>) =>
      withDeadline(work, Math.max(Math.ceil(deadline - performance.now()), 1), 'The sale');

    for (let claim = first, round = 0; round < MAX_ROUNDS; round++) {
      if (claim instanceof Refusal) return claim;
      if (claim !== 'not_ready') {
        const { id, isNew, pending } = claim;
        const purchase = pending
          ? await this.committed(pending, deadline)
          : await inTime(this.purchases.byId(id));
        if (purchase && isLive(purchase)) return Answer.json(isNew ? 201 : 200, purchase);
        if (!purchase && pending) return accepted(pending);
      }

      // Redis is behind: it lacks the sale, or it holds a unit that Postgres says is not theirs.
      const sale = await inTime(this.stockSync.sync(saleId));
      if (!sale) return NO_SUCH_SALE;
      if (isRetired(sale)) return inTime(this.answerRetired(sale, buyer));
      claim = await inTime(this.claims.claim(saleId, buyer));
    }
    throw new Unavailable('Redis keeps falling behind Postgres');
  }

  private committed({ id, saleId }: PurchaseView, deadline: number) {
    this.queue.request(saleId);
    return this.waitingRoom.wait(id, deadline);
  }

  private async answerRetired(sale: SaleState, buyer: Caller): Promise<Answer> {
    const purchase = await this.purchases.latest(sale.id, buyer.id);
    if (purchase && isLive(purchase)) return Answer.json(200, purchase);
    return sale.published ? REFUSALS.ended : NO_SUCH_SALE;
  }
}

function accepted(purchase: PurchaseView): Answer {
  const location = `/v1/sales/${purchase.saleId}/purchases/me`;
  return Answer.json(202, purchase, { location, 'retry-after': '1' });
}
