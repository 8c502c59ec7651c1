import { Module } from '@nestjs/common';
import { CacheModule } from '../cache/cache.module.js';
import { PurchasesModule } from '../purchases/purchases.module.js';
import { RateLimitModule } from '../rate-limit/rate-limit.module.js';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { AnonymizeBuyerHandler } from './commands/anonymize-buyer.js';
import { EraseBuyerHandler } from './commands/erase-buyer.js';
import { PrivacyController } from './privacy.controller.js';

@Module({
  imports: [CacheModule, PurchasesModule, RateLimitModule, WebhooksModule],
  controllers: [PrivacyController],
  providers: [AnonymizeBuyerHandler, EraseBuyerHandler],
})
export class PrivacyModule {}
