import { unescape } from 'node:querystring';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import type { Config, RedisMode } from '../config/config.js';
import { Unavailable } from '../errors.js';
import { logFault } from '../telemetry/log.js';

export type RedisClient = Redis | Cluster;

export interface RedisTarget {
  /** The variable that names it, for messages. */
  readonly setting: string;
  readonly urls: readonly string[];
  readonly mode: RedisMode;
  readonly sentinelName?: string;
}

export function mainRedis(config: Config): RedisTarget {
  return {
    setting: 'REDIS_URL',
    urls: config.REDIS_URL,
    mode: config.REDIS_MODE,
    sentinelName: config.REDIS_SENTINEL_NAME,
  };
}

export function cacheRedis(config: Config): RedisTarget {
  if (!config.CACHE_REDIS_URL) return mainRedis(config);
  return {
    setting: 'CACHE_REDIS_URL',
    urls: config.CACHE_REDIS_URL,
    mode: config.CACHE_REDIS_MODE ?? 'standalone',
    sentinelName: config.CACHE_REDIS_SENTINEL_NAME ?? config.REDIS_SENTINEL_NAME,
  };
}

// ioredis backs off to five seconds, which is all the time that a recovery may take.
const MAX_RETRY_DELAY_MS = 250;
const retryDelayMs = (attempt: number) => Math.min(attempt * 50, MAX_RETRY_DELAY_MS);

export function createRedisClient(target: RedisTarget, options: RedisOptions): RedisClient {
  const client = clientFor(target, { connectTimeout: 2000, keepAlive: 5000, ...options });
  client.on('error', (cause: Error) => {
    logFault('Redis', new Unavailable(`The Redis of ${target.setting} failed`, { cause }));
  });
  return client;
}

function clientFor({ urls, mode, sentinelName }: RedisTarget, given: RedisOptions): RedisClient {
  const servers = urls.map(parseUrl);
  const nodes = servers.map(({ host, port }) => ({ host, port }));
  const { host, port, ...access } = servers[0] ?? {};
  const options = { ...access, ...given };

  if (mode === 'cluster') {
    const { enableOfflineQueue, lazyConnect, ...redisOptions } = options;
    return new Cluster(nodes, {
      redisOptions,
      enableOfflineQueue,
      lazyConnect,
      clusterRetryStrategy: retryDelayMs,
      // When the check fails, as in a failover, `connect()` never settles and a worker waits on it.
      enableReadyCheck: false,
      // Each retry re-sends every waiting command and opens a connection to read the slots anew.
      retryDelayOnFailover: MAX_RETRY_DELAY_MS,
      retryDelayOnClusterDown: MAX_RETRY_DELAY_MS,
      maxRedirections: 8,
      // Certificates name hosts, so they must not be resolved to addresses first.
      dnsLookup: (hostname, done) => done(null, hostname),
    });
  }

  const single = {
    ...options,
    retryStrategy: retryDelayMs,
    // A primary that was demoted keeps its connections, and refuses their writes.
    reconnectOnError: (error: Error) => error.message.includes('READONLY'),
  };
  if (mode === 'standalone') return new Redis({ ...single, host, port });
  return new Redis({
    ...single,
    sentinels: nodes,
    name: sentinelName,
    sentinelUsername: options.username,
    sentinelPassword: options.password,
    sentinelTLS: options.tls,
    enableTLSForSentinelMode: options.tls !== undefined,
    sentinelRetryStrategy: retryDelayMs,
    sentinelCommandTimeout: 1000,
    failoverDetector: true,
  });
}

function parseUrl(text: string) {
  const url = new URL(text);
  return {
    host: url.hostname.replace(/^\[(.*)\]$/, '$1'),
    port: Number(url.port || 6379),
    username: unescape(url.username) || undefined,
    password: unescape(url.password) || undefined,
    db: Number(url.pathname.slice(1)),
    tls: url.protocol === 'rediss:' ? {} : undefined,
  };
}
