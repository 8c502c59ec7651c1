import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../../test/support/index.js';
import { keyOf } from '../../../src/purchases/stock/keys.js';
import { MB, peakRssMb, watchCpu } from '../../harness/machine.js';
import { timeMs } from '../../harness/timing.js';

const IDLE_SECONDS = 3;
const RELOAD_TIMEOUT_MS = 300_000;

/** Wipes Redis, and waits for the replica to bring back every current sale unasked. */
export async function reload(rig) {
  const { redis, shop } = rig;
  const sales = await shop.sql(
    'SELECT id, confirmed FROM sales WHERE finishes_at > now() AND confirmed > 0 ORDER BY 2 DESC',
  );
  await redis.flushall();
  await redis.config('SET', 'slowlog-log-slower-than', 1000, 'slowlog-max-len', 100_000);
  await redis.slowlog('RESET');

  const ms = await timeMs(async () => {
    for (const { id, confirmed } of sales) {
      const isLoaded = async () => assert.equal(await redis.hlen(keyOf(id, 'held')), confirmed);
      await eventually(isLoaded, RELOAD_TIMEOUT_MS);
    }
  });
  const slowUs = (await redis.slowlog('GET', -1)).map(([, , microseconds]) => microseconds);
  return {
    'Reloading a wiped Redis, s': ms / 1000,
    'Its slowest Redis command, ms (0 if under 1)': Math.max(0, ...slowUs) / 1000,
    'Redis memory, MB': (await rig.redisInfo('used_memory')) / MB,
  };
}

export async function idleCost(bench, rig) {
  const commands = () => rig.redisInfo('total_commands_processed');
  const redisBefore = await commands();
  await bench.postgres.sql('SELECT pg_stat_statements_reset()');
  const cpuMs = watchCpu(rig.server.pid);
  await sleep(IDLE_SECONDS * 1000);
  const cpuShare = cpuMs() / (IDLE_SECONDS * 1000);
  const redisCommands = (await commands()) - redisBefore;
  const [{ calls, ms }] = await bench.postgres.sql(
    `SELECT sum(calls) AS calls, sum(total_exec_time) AS ms FROM pg_stat_statements
     WHERE query NOT LIKE '%pg_stat_statements%'`,
  );
  return {
    'Idle: CPU, % of a core': 100 * cpuShare,
    'Idle: Redis commands a second': redisCommands / IDLE_SECONDS,
    'Idle: Postgres statements a second': calls / IDLE_SECONDS,
    'Idle: Postgres ms a second': ms / IDLE_SECONDS,
  };
}

export async function csvExport(rig, saleId, { buyers }) {
  const rssBefore = peakRssMb(rig.server.pid);
  let lines = 0;
  const ms = await timeMs(async () => {
    const { body } = await rig.server.http.request({
      method: 'GET',
      path: `/v1/sales/${saleId}/purchases`,
      headers: { authorization: `Bearer ${rig.staff.token}`, accept: 'text/csv' },
    });
    for await (const chunk of body) lines += chunk.toString().split('\n').length - 1;
  });
  assert(lines > buyers, `The export had only ${lines} lines`);
  return {
    'CSV export, s': ms / 1000,
    'Peak RSS before it, MB': rssBefore,
    'Peak RSS after it, MB': peakRssMb(rig.server.pid),
  };
}
