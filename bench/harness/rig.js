import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '../../src/cli/local/servers/free-port.js';
import { Client, Shop } from '../../test/support/index.js';
import { ORG } from './identity.js';
import { MB, ROOT, peakRssMb, watchCpu } from './machine.js';
import { SERVICE, Server } from './server.js';
import { wrk } from './wrk.js';

const HOUR_MS = 3_600_000;

/** One fresh server process on an empty Redis and database, so that no run helps the next. */
export async function withRig(bench, name, { identity, env }, work) {
  const shop = await Shop.start({
    replicas: 0,
    env: { JWT_SECRET: undefined, PORT: String(await freePort()), ...identity.env, ...env },
  });
  const server = new Server(name, join(shop.folder, 'server'), shop.env, bench.nodeArgs);
  const rig = new (name === SERVICE ? ServiceRig : PeerRig)(shop, server, identity);
  try {
    await rig.start();
    return await work(rig);
  } catch (error) {
    console.error(`${name} logged:\n${server.logs.slice(-2000)}`);
    throw error;
  } finally {
    await server.http.destroy();
    await server.stop();
    await shop.stop();
    // Or its vacuums and checkpoints would fall into a later run.
    const database = new URL(shop.postgres.url).pathname.slice(1);
    await bench.postgres.sql(`DROP DATABASE ${database} WITH (FORCE)`);
  }
}

class Rig {
  constructor(shop, server, identity) {
    this.shop = shop;
    this.server = server;
    this.identity = identity;
    this.redis = shop.redis.client;
  }

  start() {
    return this.server.start();
  }

  as(subject, claims) {
    return new Client(() => this.server, subject && this.identity.tokenOf(subject, claims));
  }

  async redisInfo(...fields) {
    const info = await this.redis.info();
    const valueOf = (field) => Number(new RegExp(`^${field}:(.+)$`, 'm').exec(info)[1]);
    return fields.reduce((sum, field) => sum + valueOf(field), 0);
  }

  async committed(saleId) {
    const [{ count }] = await this.shop.sql(this.countQuery, [saleId]);
    return Number(count);
  }

  /** Runs wrk, and adds what the load cost the server and Redis. */
  async load(options) {
    const redisCpuSeconds = () => this.redisInfo('used_cpu_sys', 'used_cpu_user');
    const redisCpuBefore = await redisCpuSeconds();
    const serverCpuMs = watchCpu(this.server.pid);
    const result = await wrk(this.server, options);
    return {
      ...result,
      serverCpuUs: (serverCpuMs() * 1000) / result.requests,
      redisCpuUs: (((await redisCpuSeconds()) - redisCpuBefore) * 1e6) / result.requests,
      peakRssMb: peakRssMb(this.server.pid),
      redisPeakMb: (await this.redisInfo('used_memory_peak')) / MB,
    };
  }
}

class ServiceRig extends Rig {
  countQuery = `SELECT count(*) FROM purchases WHERE sale_id = $1 AND status = 'confirmed'`;

  get staff() {
    return this.as('staff', { roles: ['flash-sale:staff'], org: ORG });
  }

  async openSale(stock, terms) {
    return (await this.shop.createSale({ stock, ...terms }, this.staff)).id;
  }
}

class PeerRig extends Rig {
  countQuery = 'SELECT count(*) FROM purchases WHERE sale_id = $1';

  async start() {
    await this.shop.sql(await readFile(join(ROOT, 'bench/peers/schema.sql'), 'utf8'));
    await super.start();
  }

  /** The peers have no staff routes, so the sale goes straight into their stores. */
  async openSale(stock) {
    const [id, productId] = [randomUUID(), randomUUID()];
    const [startsAt, endsAt] = [new Date(Date.now() - HOUR_MS), new Date(Date.now() + HOUR_MS)];
    const body = JSON.stringify({
      id,
      org: ORG,
      store: null,
      productId,
      product: { id: productId, name: 'Phone', sku: 'PHONE-0a1b2c3d', description: null },
      stock,
      priceMinor: 19_900,
      listPriceMinor: null,
      currency: 'EUR',
      startsAt,
      endsAt,
      holdSeconds: null,
      paused: false,
      published: true,
    });
    const row = [id, stock, startsAt, endsAt, body];
    await this.shop.sql('INSERT INTO sales VALUES ($1, $2, $3, $4, $5)', row);
    const terms = { remaining: stock, startsAt: +startsAt, endsAt: +endsAt, body };
    await this.redis.hset(`sale:${id}`, terms);
    return id;
  }
}
