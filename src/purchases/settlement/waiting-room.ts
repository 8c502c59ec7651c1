import { Injectable } from '@nestjs/common';
import { PurchaseReader } from '../purchase-reader.js';
import type { StoredPurchase } from '../purchase.view.js';

/** Another replica's worker says nothing when it commits, so Postgres is asked this often. */
const POLL_MS = 20;

/** While this replica's own worker is at it, asking sooner would mostly slow that down. */
const PATIENCE_MS = 100;

interface Winner {
  readonly id: string;
  readonly since: number;
  readonly deadline: number;
  readonly answer: (purchase?: StoredPurchase) => void;
  state: 'waiting' | 'asking' | 'answered';
}

/** Where winners wait until their purchase is committed. */
@Injectable()
export class WaitingRoom {
  // Not a Set: as one grows and shrinks, V8's discarded tables keep whole requests alive.
  private winners: Winner[] = [];
  private timer?: NodeJS.Timeout;
  private settling = 0;

  constructor(private readonly purchases: PurchaseReader) {}

  /** Gives nothing if Postgres lacks the purchase at `deadline`, on `performance.now()`'s clock. */
  wait(id: string, deadline: number): Promise<StoredPurchase | undefined> {
    this.timer ??= setInterval(() => this.poll(), POLL_MS);
    return new Promise((answer) => {
      this.winners.push({ id, since: performance.now(), deadline, answer, state: 'waiting' });
    });
  }

  /** Answers the winners here from what a settle on this replica commits. */
  async follow(settle: Promise<StoredPurchase[]>): Promise<void> {
    this.settling++;
    const committed = await settle.finally(() => this.settling--);
    const byId = new Map(committed.map((purchase) => [purchase.id, purchase]));
    for (const winner of this.winners) {
      const purchase = byId.get(winner.id);
      if (purchase) release(winner, purchase);
    }
    this.forgetAnswered();
  }

  private poll(): void {
    const now = performance.now();
    const patienceMs = this.settling > 0 ? PATIENCE_MS : POLL_MS / 2;
    for (const winner of this.winners) {
      if (now >= winner.deadline) release(winner);
      else if (now - winner.since >= patienceMs && winner.state === 'waiting')
        void this.ask(winner);
    }
    this.forgetAnswered();
    if (this.winners.length > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private async ask(winner: Winner): Promise<void> {
    winner.state = 'asking';
    // Postgres may be back before the deadline, and the win is safe in Redis meanwhile.
    const purchase = await this.purchases.byId(winner.id).catch(() => undefined);
    if (purchase) release(winner, purchase);
    else if (winner.state === 'asking') winner.state = 'waiting';
  }

  private forgetAnswered(): void {
    this.winners = this.winners.filter(({ state }) => state !== 'answered');
  }
}

function release(winner: Winner, purchase?: StoredPurchase): void {
  winner.state = 'answered';
  winner.answer(purchase);
}
