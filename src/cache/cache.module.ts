import { Module } from '@nestjs/common';
import { OutboxModule } from '../outbox/outbox.module.js';
import { CacheRedis } from './cache-redis.js';
import { CacheStore } from './cache-store.js';
import { CacheInterceptor } from './cache.interceptor.js';
import { InvalidatesInterceptor } from './invalidates.interceptor.js';

@Module({
  imports: [OutboxModule],
  providers: [CacheRedis, CacheStore, CacheInterceptor, InvalidatesInterceptor],
  exports: [CacheInterceptor, CacheStore],
})
export class CacheModule {}
