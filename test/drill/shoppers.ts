import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import type { Client, Shop } from '../support/index.js';
import type { Intent, Journal } from './journal.js';

const WEIGHTS = { buy: 10, doubleClick: 2, pay: 3, cancel: 3, adjust: 1, list: 2 };

/** Something that a buyer, the payment provider or the staff does. `pick` settles the details. */
export function anyStep(extraWeights: Record<string, number> = {}) {
  const actions = Object.entries({ ...WEIGHTS, ...extraWeights }).flatMap(([action, weight]) =>
    Array<string>(weight).fill(action),
  );
  return fc.record({ action: fc.constantFrom(...actions), pick: fc.noBias(fc.nat(9999)) });
}

/** The people round one sale. They act through HTTP alone, and all they hear is journalled. */
export class Shoppers {
  readonly buyers: Client[];
  private readonly staff: Client;
  private readonly payments: Client;
  private adjustment?: Intent['adjustment'];

  constructor(
    shop: Shop,
    readonly sale: { id: string; org: string; stock: number },
    buyerCount: number,
    private readonly journal: Journal,
    private readonly nextReplica: () => number,
  ) {
    this.buyers = Array.from({ length: buyerCount }, () => shop.buyer());
    this.staff = shop.staff({ org: sale.org });
    this.payments = shop.payments({ org: sale.org });
  }

  async perform({ action, pick }: { action: string; pick: number }) {
    const buyer = this.buyers[pick % this.buyers.length];
    const purchaseId = this.recentPurchaseId(pick);
    if (action === 'buy') await this.buy(buyer);
    if (action === 'doubleClick') await Promise.all([this.buy(buyer), this.buy(buyer)]);
    if (action === 'list') await this.list(buyer);
    // Two references a purchase, so that some payments are repeats and some are second payments.
    if (action === 'pay' && purchaseId) await this.pay(purchaseId, `payment-${pick % 2}`);
    if (action === 'cancel' && purchaseId) await this.cancel(purchaseId);
    if (action === 'adjust') await this.adjust([2, 1, -1, -2, undefined][pick % 5]);
  }

  buy(buyer: Client, replica?: number) {
    const path = `/v1/sales/${this.sale.id}/purchases`;
    return this.send({ kind: 'buy', buyerId: buyer.id }, buyer, path, {}, replica);
  }

  /** With no `delta`, it sends the last adjustment again. */
  adjust(delta?: number, replica?: number) {
    if (delta || !this.adjustment) this.adjustment = { id: randomUUID(), delta: delta ?? 1 };
    const { adjustment } = this;
    const path = `/v1/sales/${this.sale.id}/stock-adjustments`;
    return this.send({ kind: 'adjust', adjustment }, this.staff, path, adjustment, replica);
  }

  /** One of the latest wins that anybody heard of, whatever has become of it. */
  recentPurchaseId(pick: number): string | undefined {
    const wins = this.journal.of(this.sale.id, 'buy').filter(({ status }) => status === 201);
    const recent = wins.slice(-this.sale.stock);
    return recent[Math.floor(pick / 2) % recent.length]?.body.id;
  }

  private pay(purchaseId: string, reference: string) {
    const path = `/v1/purchases/${purchaseId}/payment`;
    return this.send({ kind: 'pay', purchaseId, reference }, this.payments, path, { reference });
  }

  private cancel(purchaseId: string) {
    const path = `/v1/purchases/${purchaseId}/cancellation`;
    return this.send({ kind: 'cancel', purchaseId }, this.payments, path, {});
  }

  private list(buyer: Client) {
    return this.send({ kind: 'list', buyerId: buyer.id }, buyer, '/v1/me/purchases?limit=500');
  }

  private send(intent: Intent, who: Client, path: string, body?, replica = this.nextReplica()) {
    return this.journal.record({ ...intent, saleId: this.sale.id }, replica, () =>
      who.on(replica).request(body ? 'POST' : 'GET', path, body),
    );
  }
}
