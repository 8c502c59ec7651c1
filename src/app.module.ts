import { Module, type DynamicModule } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AuthModule } from './auth/auth.module.js';
import { AuthenticationGuard } from './auth/authentication.guard.js';
import { AuthorizationGuard } from './auth/authorization.guard.js';
import { CacheModule } from './cache/cache.module.js';
import { CatalogModule } from './catalog/catalog.module.js';
import { MetricsModule } from './metrics/metrics.module.js';
import { Config } from './platform/config/config.js';
import { DeadlineGuard } from './platform/http/deadline.guard.js';
import { OverloadGuard } from './platform/http/overload.guard.js';
import { PlatformModule } from './platform/platform.module.js';
import { PrivacyModule } from './privacy/privacy.module.js';
import { PurchasesModule } from './purchases/purchases.module.js';
import { RateLimitGuard } from './rate-limit/rate-limit.guard.js';
import { RateLimitModule } from './rate-limit/rate-limit.module.js';
import { ReportsModule } from './reports/reports.module.js';
import { StorefrontModule } from './storefront/storefront.module.js';

/** In the order that a request meets them. */
const GUARDS = [
  DeadlineGuard,
  OverloadGuard,
  AuthenticationGuard,
  RateLimitGuard,
  AuthorizationGuard,
];

@Module({
  imports: [
    AuthModule,
    RateLimitModule,
    CacheModule,
    CatalogModule,
    PurchasesModule,
    PrivacyModule,
    ReportsModule,
    StorefrontModule,
  ],
  providers: GUARDS.map((useClass) => ({ provide: APP_GUARD, useClass })),
})
export class AppModule {
  static forRoot(config: Config): DynamicModule {
    const metrics = config.METRICS_PORT ? [MetricsModule] : [];
    return { module: AppModule, imports: [PlatformModule.forRoot(config), ...metrics] };
  }
}
