// The tuned peer, with its reads in BentoCache: memory over Redis, kept in step by its bus.
import { Controller, Get, Module, Param, Req, UseGuards } from '@nestjs/common';
import { BentoCache, bentostore } from 'bentocache';
import { memoryDriver } from 'bentocache/drivers/memory';
import { redisBusDriver, redisDriver } from 'bentocache/drivers/redis';
import { AuthGuard, type SignedIn, serve } from './shared/fastify.js';
import { findSale, listPurchases } from './shared/postgres.js';
import { CACHE_TTL_MS, setting } from './shared/settings.js';
import { RateLimitGuard, TunedModule } from './shared/tuned.module.js';

const { hostname, port, password } = new URL(setting('REDIS_URL'));
const connection = { host: hostname, port: Number(port), password };

const cache = new BentoCache({
  default: 'shop',
  ttl: CACHE_TTL_MS,
  stores: {
    shop: bentostore()
      .useL1Layer(memoryDriver({ maxItems: 50_000, serialize: false }))
      .useL2Layer(redisDriver({ connection: { ...connection, enableAutoPipelining: true } }))
      .useBus(redisBusDriver({ connection })),
  },
});

@Controller('v1')
class ReadsController {
  @Get('sales/:id')
  @UseGuards(RateLimitGuard)
  sale(@Param('id') id: string) {
    return cache.getOrSet({ key: `sale:${id}`, factory: () => findSale(id) });
  }

  @Get('me/purchases')
  @UseGuards(AuthGuard, RateLimitGuard)
  purchases(@Req() { user }: SignedIn) {
    return cache.getOrSet({ key: `purchases:${user.sub}`, factory: () => listPurchases(user.sub) });
  }
}

@Module({ imports: [TunedModule], controllers: [ReadsController] })
class BentoCacheModule {}

await serve(BentoCacheModule);
