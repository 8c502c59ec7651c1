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
  isAsking: boolean;
}

/** Where winners wait until their purchase is committed. */
@Injectable()
export class WaitingRoom {
  private readonly winners = new Set<Winner>();
  private timer?: NodeJS.Timeout;
  private settling = 0;

  constructor(private readonly purchases: PurchaseReader) {}

  /** Gives nothing if Postgres lacks the purchase at `deadline`, on `performance.now()`'s clock. */
  wait(id: string, deadline: number): Promise<StoredPurchase | undefined> {
    this.timer ??= setInterval(() => this.poll(), POLL_MS);
    return new Promise((answer) => {
      this.winners.add({ id, since: performance.now(), deadline, answer, isAsking: false });
    });
  }

  /** Answers the winners here from what a settle on this replica commits. */
  async follow(settle: Promise<StoredPurchase[]>): Promise<void> {
    this.settling++;
    const committed = await settle.finally(() => this.settling--);
    const byId = new Map(committed.map((purchase) => [purchase.id, purchase]));
    for (const winner of this.winners) {
      const purchase = byId.get(winner.id);
      if (purchase) this.release(winner, purchase);
    }
  }

  private poll(): void {
    const now = performance.now();
    const patienceMs = this.settling > 0 ? PATIENCE_MS : 0;
    for (const winner of this.winners) {
      if (now >= winner.deadline) this.release(winner);
      else if (now - winner.since >= patienceMs && !winner.isAsking) void this.lookUp(winner);
    }
    if (this.winners.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private async lookUp(winner: Winner): Promise<void> {
    winner.isAsking = true;
    // Postgres may be back before the deadline, and the win is safe in Redis meanwhile.
    const purchase = await this.purchases.byId(winner.id).catch(() => undefined);
    winner.isAsking = false;
    if (purchase) this.release(winner, purchase);
  }

  private release(winner: Winner, purchase?: StoredPurchase): void {
    this.winners.delete(winner);
    winner.answer(purchase);
  }
}
