import { Injectable } from '@nestjs/common';
import { AggregatorRegistry, Registry, collectDefaultMetrics } from 'prom-client';
import { Coalescer } from '../platform/async/coalescer.js';
import { withDeadline } from '../platform/async/deadline.js';
import { logFault } from '../platform/telemetry/log.js';
import { BacklogMetrics } from './backlog-metrics.js';
import { by, gauge, type Family } from './family.js';
import { ReplicaMetrics } from './replica-metrics.js';
import { SaleMetrics } from './sale-metrics.js';

/** Well within the ten seconds that Prometheus waits by default. */
const SOURCE_DEADLINE_MS = 3000;

type Source = () => Promise<Family[]>;

/** Gathers every metric when asked. A store's outage costs only the series that come from it. */
@Injectable()
export class Scraper {
  private readonly process = new Registry();
  private readonly reads = new Coalescer<Family[]>();
  private readonly sources: Record<string, Source>;

  constructor(
    private readonly replica: ReplicaMetrics,
    sales: SaleMetrics,
    backlog: BacklogMetrics,
  ) {
    collectDefaultMetrics({ register: this.process });
    this.sources = {
      stock: () => sales.stock(),
      pending_wins: () => sales.pendingWins(),
      rejected_wins: () => sales.rejectedWins(),
      outbox: () => backlog.outbox(),
      queue: () => backlog.queue(),
      report: () => backlog.report(),
    };
  }

  async scrape(): Promise<string> {
    const results = await Promise.all(
      Object.entries(this.sources).map(
        async ([name, source]) => [name, await this.read(name, source)] as const,
      ),
    );
    const families = [
      ...this.replica.read(),
      ...results.flatMap(([, read]) => read ?? []),
      gauge(
        'source_up',
        'Whether this scrape could read the source. If not, its series are left out.',
        by('source', results, (read) => Number(read !== undefined)),
      ),
    ];
    // Aggregating one snapshot is prom-client's way to render values that it did not count.
    return Registry.merge([AggregatorRegistry.aggregate([families]), this.process]).metrics();
  }

  private read(name: string, source: Source): Promise<Family[] | void> {
    return withDeadline(this.reads.run(name, source), SOURCE_DEADLINE_MS, name).catch(
      (error: unknown) => logFault('Metrics', error),
    );
  }
}
