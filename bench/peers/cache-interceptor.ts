// The tuned peer, with its reads behind Nest's CacheInterceptor on Redis.
import KeyvRedis from '@keyv/redis';
import { CacheInterceptor, CacheKey, CacheModule } from '@nestjs/cache-manager';
import { Controller, Get, Module, Param, Req, UseGuards, UseInterceptors } from '@nestjs/common';
import { AuthGuard, type SignedIn, serve } from './shared/fastify.js';
import { findSale, listPurchases } from './shared/postgres.js';
import { CACHE_TTL_MS, setting } from './shared/settings.js';
import { RateLimitGuard, TunedModule } from './shared/tuned.module.js';

@Controller('v1')
@UseInterceptors(CacheInterceptor)
class ReadsController {
  @Get('sales/:id')
  @UseGuards(RateLimitGuard)
  sale(@Param('id') id: string) {
    return findSale(id);
  }

  @Get('me/purchases')
  @UseGuards(AuthGuard, RateLimitGuard)
  @CacheKey((context) => `purchases:${context.switchToHttp().getRequest<SignedIn>().user.sub}`)
  purchases(@Req() { user }: SignedIn) {
    return listPurchases(user.sub);
  }
}

const cache = CacheModule.register({
  stores: [new KeyvRedis(setting('REDIS_URL'))],
  ttl: CACHE_TTL_MS,
});

@Module({ imports: [TunedModule, cache], controllers: [ReadsController] })
class CacheInterceptorModule {}

await serve(CacheInterceptorModule);
