import { Module } from '@nestjs/common';
import { Config } from '../config/config.js';
import { SetupError, describe } from '../errors.js';
import { mainRedis } from './redis-client.js';
import { RedisStore } from './redis-store.js';

const DEADLINE_MS = 1000;

async function openStore(config: Config): Promise<RedisStore> {
  const store = new RedisStore(mainRedis(config), DEADLINE_MS);
  try {
    await store.connect();
    await refuseEviction(store);
    return store;
  } catch (error) {
    store.onApplicationShutdown();
    throw new SetupError(`Cannot use the Redis of REDIS_URL: ${describe(error)}`);
  }
}

// INFO, because managed services block CONFIG.
async function refuseEviction(store: RedisStore): Promise<void> {
  for (const primary of store.primaries) {
    const policy = /^maxmemory_policy:(\S+)/m.exec(await primary.info('memory'))?.[1];
    if (policy && policy !== 'noeviction') {
      throw new Error(
        `its maxmemory-policy is ${policy}, so it may evict stock, queues and locks. ` +
          'Set maxmemory-policy to noeviction, and give the cache its own Redis in CACHE_REDIS_URL.',
      );
    }
  }
}

@Module({
  providers: [{ provide: RedisStore, inject: [Config], useFactory: openStore }],
  exports: [RedisStore],
})
export class RedisModule {}
