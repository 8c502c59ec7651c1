import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pluck, spread, table, targetTable } from '../harness/figures.js';
import { sharedSecret } from '../harness/identity.js';
import { ON_SERVER_CORE, ROOT } from '../harness/machine.js';
import { withRig } from '../harness/rig.js';
import { SERVICE } from '../harness/server.js';
import { medianMs, ok, timeMs } from '../harness/timing.js';

const SIZES = [1000, 10_000, 100_000, 1_000_000];
const BATCH = 1000;
const REPEATS = 20;
const CACHED_QUERY = '{products.get}';
const ENTRIES = `q:${CACHED_QUERY}*`;
const THROUGH_HTTP = 'PATCH /v1/products/{id}';

const COPY = `for n = ARGV[1], ARGV[2] do redis.call('COPY', KEYS[1], KEYS[1] .. n) end`;

async function withProbe(redisUrl, work) {
  const script = join(ROOT, 'bench/harness/stall-probe.js');
  const [program, ...args] = [...ON_SERVER_CORE, process.execPath, script];
  const env = { PATH: process.env.PATH, REDIS_URL: redisUrl };
  const probe = spawn(program, args, { env, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  async function longestStallMs() {
    probe.send('report');
    return (await once(probe, 'message'))[0];
  }
  return work(longestStallMs).finally(() => probe.disconnect());
}

async function measure(bench, { staff, redis, shop }) {
  const product = await ok(staff.post('/v1/products', { name: 'Phone', sku: 'PHONE' }));
  const path = `/v1/products/${product.body.id}`;
  const rename = (turn) => ok(staff.patch(path, { name: `Phone ${turn}` }));
  await medianMs(10 * REPEATS, rename);

  /** Has the service cache one entry, then copies it: a million misses would take minutes. */
  async function fill(size) {
    await ok(staff.get(path));
    const [entry] = await redis.keys(ENTRIES);
    for (let first = 1; first < size; first += BATCH) {
      await redis.eval(COPY, 1, entry, first, Math.min(first + BATCH, size) - 1);
    }
    assert((await redis.dbsize()) >= size);
  }

  async function scanAndDelete() {
    for await (const keys of redis.scanStream({ match: ENTRIES, count: BATCH })) {
      if (keys.length > 0) await redis.unlink(keys);
    }
  }

  async function keysAndDelete() {
    const keys = await redis.keys(ENTRIES);
    while (keys.length > 0) await redis.unlink(keys.splice(-BATCH));
  }

  return withProbe(shop.redis.url, async (longestStallMs) => {
    const samples = {};
    async function record(method, size, time) {
      await longestStallMs();
      const sample = { ms: await time(), stallMs: await longestStallMs() };
      ((samples[method] ??= {})[size] ??= []).push(sample);
    }

    for (let round = 1; round <= bench.rounds; round++) {
      for (const size of SIZES) {
        console.error(`round ${round}, ${size} keys`);
        await ok(staff.get(path));
        const [counter] = await redis.keys(`ver:${CACHED_QUERY}:*`);
        await fill(size);
        await record(THROUGH_HTTP, size, () => medianMs(REPEATS, rename));
        assert.match((await ok(staff.get(path))).headers['cache-status'], /miss/);
        await record('Its INCR alone', size, () => medianMs(REPEATS, () => redis.incr(counter)));
        await record('SCAN and UNLINK', size, () => timeMs(scanAndDelete));
        await fill(size);
        await record('KEYS and UNLINK', size, () => timeMs(keysAndDelete));
      }
    }
    return samples;
  });
}

export async function run(bench) {
  return withRig(bench, SERVICE, { identity: await sharedSecret() }, (rig) => measure(bench, rig));
}

export function tables(samples) {
  const rowsOf = (field) =>
    Object.entries(samples).map(([method, bySize]) => ({
      Method: method,
      ...Object.fromEntries(
        SIZES.map((size) => [
          `${size.toLocaleString('en')} keys`,
          spread(pluck(bySize[size], field)),
        ]),
      ),
    }));
  const [fewest, most] = [SIZES[0], SIZES.at(-1)].map((size) => samples[THROUGH_HTTP][size]);
  const growth = most.map(({ ms }, round) => ms / fewest[round].ms);
  return [
    table('Invalidating every entry of a cached query, ms', rowsOf('ms')),
    table('The longest that another client of Redis waited meanwhile, ms', rowsOf('stallMs')),
    targetTable([['The PATCH with 1,000,000 keys ÷ with 1,000', growth]]),
  ];
}
