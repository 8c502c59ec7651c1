import { Injectable } from '@nestjs/common';
import { BuyHandler } from '../purchases/commands/buy.js';
import { PREFIX, histogram, type Family } from './family.js';

const NAME = 'buy_duration_seconds';
const BOUNDS_MS = [1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, Infinity];

/** prom-client's own histogram builds and hashes a set of labels for every observation. */
class Timings {
  private readonly buckets = BOUNDS_MS.map((boundMs) => ({ boundMs, count: 0 }));
  private totalMs = 0;

  constructor(private readonly outcome: string) {}

  add(ms: number): void {
    this.totalMs += ms;
    for (const bucket of this.buckets) {
      if (ms > bucket.boundMs) continue;
      bucket.count++;
      return;
    }
  }

  samples() {
    const sample = (suffix: string, value: number, labels?: { le: number | string }) => ({
      metricName: `${PREFIX}${NAME}_${suffix}`,
      labels: { outcome: this.outcome, ...labels },
      value,
    });
    let total = 0;
    const buckets = this.buckets.map(({ boundMs, count }) =>
      sample('bucket', (total += count), { le: boundMs === Infinity ? '+Inf' : boundMs / 1000 }),
    );
    return [...buckets, sample('sum', this.totalMs / 1000), sample('count', total)];
  }
}

@Injectable()
export class BuyTimings {
  private readonly won = new Timings('won');
  private readonly pending = new Timings('pending');
  private readonly repeated = new Timings('repeated');
  private readonly refused = new Timings('refused');

  constructor(handler: BuyHandler) {
    handler.onAnswer = (status, ms) => this.timingsOf(status).add(ms);
  }

  read(): Family {
    const { won, pending, repeated, refused } = this;
    const samples = [won, pending, repeated, refused].flatMap((timings) => timings.samples());
    return histogram(NAME, 'Time to decide a buy that passed the guards.', samples);
  }

  private timingsOf(status: number): Timings {
    if (status >= 400) return this.refused;
    if (status === 201) return this.won;
    return status === 202 ? this.pending : this.repeated;
  }
}
