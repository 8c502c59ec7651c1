import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import type { Shop } from '../support/index.js';
import { Journal } from './journal.js';
import { Shoppers, anyStep } from './shoppers.js';
import { Witness } from './witness.js';

const STEP_MS = 25;
const MAX_STEPS = 4000;
const SURGE_BUYERS = 12;

/** Sooner than a wrong clock is out by, so that trusting one would close the sale. */
const SALE_MS = 4 * 60_000;

/** One drill's sales and crowd, as a fault sees them. */
export class Scene {
  readonly journal = new Journal();
  /** Replicas that the balancer has taken out, though they still run. */
  readonly draining = new Set<number>();
  /** Replicas that were killed or frozen, and so owe their callers no answer. */
  readonly victims = new Set<number>();
  /** Always about to sell out, with holds, payments, cancellations and adjustments. */
  busy: Shoppers;
  /** Left alone from the moment of the fault, so it has to heal unattended. */
  quiet: Shoppers;
  /** Has a unit for everybody, to show that selling works. */
  ample: Shoppers;
  /** Renamed just before the fault, and during it. */
  witnesses: Witness[];
  private readonly inFlight: Promise<unknown>[] = [];
  private readonly dice: number[];
  private isOver = false;
  private turn = 0;

  constructor(
    readonly shop: Shop,
    readonly seed: number,
  ) {
    this.dice = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: MAX_STEPS });
  }

  get sales() {
    return [this.busy, this.quiet, this.ample];
  }

  get replicasInService() {
    return [...this.shop.replicas.keys()].filter(
      (index) => this.shop.replicas[index].serving && !this.draining.has(index),
    );
  }

  /** A seeded whole number below `sides`. */
  roll(sides: number) {
    this.dice.push(this.dice.shift());
    return this.dice[0] % sides;
  }

  async open() {
    [this.busy, this.quiet, this.ample, ...this.witnesses] = await Promise.all([
      this.openSale({ stock: 10, holdSeconds: 1 }, 40),
      this.openSale({ stock: SURGE_BUYERS / 2 }, 2 * SURGE_BUYERS),
      this.openSale({ stock: 1000 }, 0),
      Witness.create(this.shop, this.journal),
      Witness.create(this.shop, this.journal),
    ]);
    await this.quiet.buy(this.quiet.buyers[0]);
    this.meanwhile(this.runCrowd());
  }

  /** Sets off buys and writes, and returns while they are under way: the moment for the fault. */
  async surge() {
    await this.witnesses[0].rename(this.nextReplica());
    this.rush(this.quiet.buyers.slice(0, SURGE_BUYERS));
    this.meanwhile(sleep(300).then(() => this.witnesses[1].rename(this.nextReplica())));
    await sleep(2 + this.roll(25));
  }

  /** Buys in the quiet sale. */
  rush(buyers: Shoppers['buyers']) {
    for (const buyer of buyers) this.meanwhile(this.quiet.buy(buyer));
  }

  meanwhile(work: Promise<unknown>) {
    this.inFlight.push(work);
  }

  /** Sends the crowd home, and waits up to `patienceMs` for its last answers. */
  async close(patienceMs: number) {
    this.isOver = true;
    await Promise.race([Promise.all(this.inFlight), sleep(patienceMs, null, { ref: false })]);
  }

  /** At a fixed pace: people do not wait for each other's answers. */
  private async runCrowd() {
    for (const step of fc.sample(fc.noBias(anyStep()), { seed: this.seed, numRuns: MAX_STEPS })) {
      if (this.isOver) return;
      this.meanwhile(this.busy.perform(step));
      await sleep(STEP_MS);
    }
  }

  private async openSale(terms: Record<string, unknown>, buyerCount: number) {
    const endsAt = new Date(Date.now() + SALE_MS).toISOString();
    const staff = this.shop.staff({ org: randomUUID() });
    const sale = await this.shop.createSale({ ...terms, endsAt }, staff);
    return new Shoppers(this.shop, sale, buyerCount, this.journal, this.nextReplica);
  }

  private readonly nextReplica = () => {
    const replicas = this.replicasInService;
    return replicas[this.turn++ % replicas.length];
  };
}
