import { Module, type DynamicModule } from '@nestjs/common';
import { APP_FILTER, DiscoveryModule } from '@nestjs/core';
import { Background } from './async/background.js';
import { Bus } from './bus/bus.js';
import { Config } from './config/config.js';
import { DatabaseModule } from './database/database.module.js';
import { AcceptQueue } from './http/accept-queue.js';
import { HealthController } from './http/health.controller.js';
import { Health } from './http/health.js';
import { ProblemFilter } from './http/problem.filter.js';
import { RedisModule } from './redis/redis.module.js';

@Module({
  imports: [DiscoveryModule, DatabaseModule, RedisModule],
  controllers: [HealthController],
  providers: [
    Bus,
    Background,
    Health,
    AcceptQueue,
    { provide: APP_FILTER, useClass: ProblemFilter },
  ],
  exports: [Bus, Background, Health, AcceptQueue, DatabaseModule, RedisModule],
})
export class PlatformModule {
  static forRoot(config: Config): DynamicModule {
    return {
      module: PlatformModule,
      global: true,
      providers: [{ provide: Config, useValue: config }],
      exports: [Config],
    };
  }
}
