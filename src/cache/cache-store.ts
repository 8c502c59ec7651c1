import { randomInt } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { Batcher } from '../platform/async/batcher.js';
import { Config } from '../platform/config/config.js';
import { Health } from '../platform/http/health.js';
import { Script } from '../platform/redis/script.js';
import { logFault } from '../platform/telemetry/log.js';
import { CacheRedis } from './cache-redis.js';
import type { Address, CacheKeys } from './keys.js';

const READ = new Script<string[]>('lua/read.lua', import.meta.url);
const FILL = new Script<null>('lua/fill.lua', import.meta.url);
const BUMP = new Script<null>('lua/bump.lua', import.meta.url);

const ENTRY_LIFETIME_MS = 30 * 60_000;
const JITTER_MS = 3 * 60_000;
const COUNTER_LIFETIME_MS = 4 * ENTRY_LIFETIME_MS;
const HEARTBEAT_MS = 250;
const MAX_BATCH = 64;
const CHECKSUM_LENGTH = 8;

/** Anyone can make new entries by varying a query, and must not fill the Redis that has the stock. */
const SHARED_REDIS_BYTES_A_NAME = 32 * 1024 * 1024;

export interface Found {
  readonly versions: string;
  readonly json: string | undefined;
}

/**
 * Entries and counters in Redis. After any failure it may have missed an invalidation, so it is not
 * read again until every name has been invalidated whole.
 */
@Injectable()
export class CacheStore {
  readonly names = new Map<string, CacheKeys>();
  private readonly budgetBytes: number | '';
  private failures = 0;
  private failuresMended = 0;
  private readonly reads = new Batcher<Address, Found | undefined, CacheKeys>(
    MAX_BATCH,
    (addresses, keys) =>
      this.readBatch(keys, addresses).catch(() => addresses.map(() => undefined)),
  );

  constructor(
    private readonly redis: CacheRedis,
    health: Health,
    config: Config,
  ) {
    this.budgetBytes = config.CACHE_REDIS_URL ? '' : SHARED_REDIS_BYTES_A_NAME;
    redis.client.on('close', () => this.failures++);
    health.watch('cache', HEARTBEAT_MS, () => this.heartbeat());
  }

  /** Undefined while the cache cannot be trusted. */
  read(keys: CacheKeys, address: Address): Promise<Found | undefined> | undefined {
    return this.failures === this.failuresMended ? this.reads.add(address, keys) : undefined;
  }

  async fill(keys: CacheKeys, address: Address, versions: string, json: string): Promise<void> {
    const key = keys.head + versions + address.tail;
    const jitteredMs = ENTRY_LIFETIME_MS + randomInt(-JITTER_MS, JITTER_MS);
    const args = [
      versions,
      key,
      address.bucket,
      checksum(json) + json,
      jitteredMs,
      this.budgetBytes,
    ];
    await this.redis
      .run(FILL, [keys.usage, keys.root, ...address.counters], args)
      .catch((error: unknown) => logFault('Cache', error));
  }

  /** The counters must be of one name. */
  async bump(counters: string[]): Promise<void> {
    await this.watched(this.redis.run(BUMP, counters));
  }

  /** Deletes a user's entries. With their counter gone too, a read in flight stores nothing. */
  async erase(user: string): Promise<void> {
    for (const keys of this.names.values()) {
      if (!keys.rule.scope.levels.includes('user')) continue;
      const { counters, bucket } = keys.address({ user }, '');
      await this.redis.call((client) => client.unlink(...counters, bucket));
    }
  }

  private async readBatch(keys: CacheKeys, addresses: Address[]): Promise<Found[]> {
    const counters = addresses.flatMap((address) => address.counters);
    const lookups = JSON.stringify(addresses.map(({ tail, bucket }) => [tail, bucket]));
    const args = [randomInt(2 ** 47), COUNTER_LIFETIME_MS, keys.head, lookups];
    const reply = await this.watched(
      this.redis.run(READ, [keys.server, keys.root, ...counters], args),
    );
    return addresses.map((_, index) => {
      const entry = reply[2 * index + 1] ?? '';
      const json = entry.slice(CHECKSUM_LENGTH);
      const isIntact = json !== '' && entry.startsWith(checksum(json));
      return { versions: reply[2 * index] ?? '', json: isIntact ? json : undefined };
    });
  }

  /** An idle replica must notice an outage too, as others may have written during it. */
  private async heartbeat(): Promise<void> {
    await this.watched(this.redis.call((client) => client.ping()));
    const seen = this.failures;
    if (seen === this.failuresMended) return;
    await Promise.all([...this.names.values()].map(({ root }) => this.bump([root])));
    this.failuresMended = seen;
  }

  private watched<Reply>(command: Promise<Reply>): Promise<Reply> {
    return command.catch((error: unknown) => {
      this.failures++;
      logFault('Cache', error);
      throw error;
    });
  }
}

/** Lets a hit go out unparsed, and still never be a corrupt one. */
function checksum(json: string): string {
  return crc32(json).toString(16).padStart(CHECKSUM_LENGTH, '0');
}
