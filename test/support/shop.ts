import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSigner } from 'fast-jwt';
import { freePort } from '../../src/cli/local/servers/free-port.js';
import { installMissingServers } from '../../src/cli/local/servers/programs.js';
import { newSecret } from '../../src/cli/local/servers/secret.js';
import type { RedisMode } from '../../src/platform/config/config.js';
import type { Env } from './build.js';
import { makeCertificates } from './certificates.js';
import { startCli } from './cli.js';
import { Client } from './client.js';
import { allSettled } from './faults.js';
import { TestPostgres } from './postgres.js';
import { SENTINEL_NAME } from './redis-topologies.js';
import { TestRedis } from './redis.js';
import { Replica } from './replica.js';

const HOUR_MS = 3_600_000;

type Claims = Record<string, unknown>;

export interface ShopOptions {
  /** 1 by default. With 0 there are only the stores, and the database has no tables yet. */
  replicas?: number;
  /** Settings for the replicas. `undefined` removes one of the defaults. */
  env?: Env;
  /** Keeps the cache in a second, evicting Redis. */
  separateCache?: boolean;
  /** A Postgres server that may be killed or frozen. */
  ownPostgres?: boolean;
  /** TEST_REDIS_MODE by default, or else standalone. */
  redisMode?: RedisMode;
  /** Gives each of a Cluster's three primaries a replica. */
  clusterReplicas?: boolean;
  /** Redis over TLS. On by default with TEST_REDIS_TLS=1. */
  tls?: boolean;
}

/** Real replica processes on a Redis and a database that nothing else uses. */
export class Shop {
  readonly replicas: Replica[] = [];
  readonly env: Env = {};
  /** Temporary, and the working folder of `cli`. */
  folder: string;
  postgres: TestPostgres;
  redis: TestRedis;
  /** The same as `redis`, unless `separateCache` is set. */
  cache: TestRedis;
  private readonly secret = newSecret();
  private turn = 0;

  static async start(options: ShopOptions = {}) {
    const shop = new Shop();
    try {
      await shop.open(options);
    } catch (error) {
      await shop.stop();
      throw error;
    }
    return shop;
  }

  async open({ replicas = 1, env, ownPostgres, ...redisOptions }: ShopOptions) {
    await installMissingServers();
    this.folder = mkdtempSync(join(tmpdir(), 'flash-sale-shop-'));
    this.postgres = await TestPostgres.create(join(this.folder, 'postgres'), ownPostgres);
    Object.assign(this.env, {
      PATH: process.env.PATH,
      PORT: '0',
      DRAIN_SECONDS: '0',
      JWT_SECRET: this.secret,
      DATABASE_URL: this.postgres.url,
      ...(await this.startRedis(redisOptions)),
      ...env,
    });
    await allSettled(Array.from({ length: replicas }, () => this.addReplica()));
  }

  async stop() {
    for (const replica of this.replicas.splice(0)) {
      await replica.kill();
      await replica.http.destroy();
    }
    for (const store of new Set([this.cache, this.redis, this.postgres])) await store?.close();
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }

  /** If the replica does not start, the error holds the end of its log. */
  async addReplica(env: Env = {}) {
    const PORT = String(await freePort());
    const folder = join(this.folder, `replica-${PORT}`);
    const replica = new Replica(folder, { ...this.env, PORT, ...env });
    await replica.start();
    this.replicas.push(replica);
    return replica;
  }

  sql(text: string, params?: unknown[]) {
    return this.postgres.sql(text, params);
  }

  cli(args: string[], env: Env = {}) {
    return startCli(args, { ...this.env, ...env }, this.folder).result;
  }

  /** Signs any claims, apart from the service's own signer. `undefined` removes a default. */
  token({ ttlSeconds = 3600, ...claims }: Claims = {}) {
    const sign = createSigner({ key: this.env.JWT_SECRET ?? this.secret, algorithm: 'HS256' });
    return sign({
      sub: randomUUID(),
      exp: Math.floor(Date.now() / 1000) + Number(ttlSeconds),
      iss: this.env.JWT_ISSUER,
      aud: this.env.JWT_AUDIENCE,
      ...claims,
    });
  }

  as(claimsOrToken: Claims | string, replicaIndex?: number) {
    if (typeof claimsOrToken === 'string') {
      return new Client(this.pickReplica, claimsOrToken, undefined, replicaIndex);
    }
    const claims = { sub: randomUUID(), ...claimsOrToken };
    return new Client(this.pickReplica, this.token(claims), claims.sub, replicaIndex);
  }

  buyer(id: string = randomUUID(), replicaIndex?: number) {
    return this.as({ sub: id }, replicaIndex);
  }

  staff(claims?: Claims) {
    return this.as({ roles: ['flash-sale:staff'], org: 'acme', ...claims });
  }

  payments(claims?: Claims) {
    return this.as({ roles: ['flash-sale:payments'], org: 'acme', ...claims });
  }

  admin() {
    return this.as({ roles: ['flash-sale:admin'] });
  }

  anonymous() {
    return new Client(this.pickReplica);
  }

  /** An open sale of ten units, of a new product unless `productId` is given. */
  async createSale(overrides: Record<string, unknown> = {}, staff = this.staff()) {
    const create = async (path: string, fields: object) => {
      const { status, body, text } = await staff.post(path, fields);
      if (status !== 201) throw new Error(`POST ${path} answered ${status}: ${text}`);
      return body;
    };
    const product = { name: 'Phone', sku: `PHONE-${randomUUID().slice(0, 8)}` };
    return create('/v1/sales', {
      productId: overrides.productId ?? (await create('/v1/products', product)).id,
      stock: 10,
      priceMinor: 19_900,
      currency: 'EUR',
      startsAt: new Date(Date.now() - 60_000).toISOString(),
      endsAt: new Date(Date.now() + HOUR_MS).toISOString(),
      ...overrides,
    });
  }

  /** Gives the settings that lead a replica to it. */
  private async startRedis({
    redisMode = (process.env.TEST_REDIS_MODE || 'standalone') as RedisMode,
    tls = process.env.TEST_REDIS_TLS === '1',
    clusterReplicas,
    separateCache,
  }: ShopOptions): Promise<Env> {
    const certificates = tls ? makeCertificates(this.folder) : undefined;
    const site = { folder: this.folder, password: newSecret(), certificates };
    const evicting = ['maxmemory 256mb', 'maxmemory-policy allkeys-lru'];
    this.redis = await TestRedis.create(site, redisMode, [], clusterReplicas);
    this.cache = separateCache ? await TestRedis.create(site, 'standalone', evicting) : this.redis;
    for (const redis of new Set([this.redis, this.cache])) await redis.start();
    return {
      REDIS_URL: this.redis.url,
      REDIS_MODE: redisMode,
      ...(redisMode === 'sentinel' && { REDIS_SENTINEL_NAME: SENTINEL_NAME }),
      ...(separateCache && { CACHE_REDIS_URL: this.cache.url }),
      ...(certificates && { NODE_EXTRA_CA_CERTS: certificates.caFile }),
    };
  }

  private readonly pickReplica = (index?: number) => {
    const serving = this.replicas.filter((replica) => replica.serving);
    const replica =
      index === undefined ? serving[this.turn++ % serving.length] : this.replicas[index];
    if (!replica) throw new Error('There is no replica to send the request to.');
    return replica;
  };
}
