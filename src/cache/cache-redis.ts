import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Config } from '../platform/config/config.js';
import { cacheRedis } from '../platform/redis/redis-client.js';
import { RedisStore } from '../platform/redis/redis-store.js';
import { logFault } from '../platform/telemetry/log.js';

const DEADLINE_MS = 500;

@Injectable()
export class CacheRedis extends RedisStore implements OnModuleInit {
  constructor(config: Config) {
    super(cacheRedis(config), DEADLINE_MS);
  }

  /** The service works without its cache, so it starts without it too. */
  async onModuleInit(): Promise<void> {
    await this.connect().catch((error: unknown) => logFault('Cache', error));
  }
}
