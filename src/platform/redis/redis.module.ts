import { Module } from '@nestjs/common';
import { Config } from '../config/config.js';
import { SetupError, describe } from '../errors.js';
import { mainRedis } from './redis-client.js';
import { RedisStore } from './redis-store.js';

const DEADLINE_MS = 1000;
/** The first with HRANDFIELD. An older one would take wins, and never settle them. */
const OLDEST_VERSION = '6.2';

async function openStore(config: Config): Promise<RedisStore> {
  const store = new RedisStore(mainRedis(config), DEADLINE_MS);
  try {
    await store.connect();
    // INFO, because managed services block CONFIG.
    for (const primary of store.primaries) {
      refuseOldVersion(await primary.info('server'));
      refuseEviction(await primary.info('memory'));
    }
    return store;
  } catch (error) {
    store.onApplicationShutdown();
    throw new SetupError(`Cannot use the Redis of REDIS_URL: ${describe(error)}`);
  }
}

function refuseOldVersion(info: string): void {
  const version = /^redis_version:(\S+)/m.exec(info)?.[1];
  if (version && version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0) {
    throw new Error(`it is version ${version}, and ${OLDEST_VERSION} or later is needed.`);
  }
}

function refuseEviction(info: string): void {
  const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1];
  if (policy && policy !== 'noeviction') {
    throw new Error(
      `its maxmemory-policy is ${policy}, so it may evict stock, queues and locks. ` +
        'Set maxmemory-policy to noeviction, and give the cache its own Redis in CACHE_REDIS_URL.',
    );
  }
}

@Module({
  providers: [{ provide: RedisStore, inject: [Config], useFactory: openStore }],
  exports: [RedisStore],
})
export class RedisModule {}
