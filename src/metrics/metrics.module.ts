import { Module } from '@nestjs/common';
import { CacheModule } from '../cache/cache.module.js';
import { OutboxModule } from '../outbox/outbox.module.js';
import { PurchasesModule } from '../purchases/purchases.module.js';
import { BacklogMetrics } from './backlog-metrics.js';
import { BuyTimings } from './buy-timings.js';
import { MetricsServer } from './metrics-server.js';
import { ReplicaMetrics } from './replica-metrics.js';
import { SaleMetrics } from './sale-metrics.js';
import { Scraper } from './scraper.js';

@Module({
  imports: [CacheModule, OutboxModule, PurchasesModule],
  providers: [BacklogMetrics, BuyTimings, MetricsServer, ReplicaMetrics, SaleMetrics, Scraper],
})
export class MetricsModule {}
