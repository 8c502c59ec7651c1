import { figure, table } from '../harness/figures.js';
import { sharedSecret } from '../harness/identity.js';
import { withRig } from '../harness/rig.js';
import { SERVICE } from '../harness/server.js';
import { timeMs } from '../harness/timing.js';
import { timeOperations } from './wide/operations.js';
import { reopenEverySale, seed } from './wide/seed.js';
import { csvExport, idleCost, reload } from './wide/upkeep.js';

const SMALL = { sales: 100, buyers: 1000 };
const LARGE = { sales: 10_000, buyers: 1_000_000 };

export const defaults = { rounds: 1 };

async function measure(bench, rig, saleId, size) {
  await rig.server.stop();
  const upkeep = {
    'Start-up, s': (await timeMs(() => rig.server.start())) / 1000,
    ...(await reload(rig)),
    ...(await idleCost(bench, rig)),
    ...(await csvExport(rig, saleId, size)),
  };
  const operations = await timeOperations(bench, rig, saleId, size);
  const statements = await bench.postgres.sql(
    `SELECT max_exec_time AS ms, left(regexp_replace(query, '\\s+', ' ', 'g'), 160) AS query
     FROM pg_stat_statements ORDER BY 1 DESC LIMIT 5`,
  );
  return { upkeep, operations, statements };
}

export async function run(bench) {
  await bench.postgres.countStatements();
  const setup = { identity: await sharedSecret(), env: { REPORT_SCHEDULE: 'false' } };
  const stages = {};
  async function withData(size, work) {
    await withRig(bench, SERVICE, setup, async (rig) => {
      await rig.server.stop();
      const saleId = await seed(rig.shop, size);
      await work(rig.shop, async (stage) => {
        console.error(stage);
        stages[stage] = await measure(bench, rig, saleId, size);
      });
    });
  }

  await withData(SMALL, (_shop, measureAs) => measureAs('100 sales'));
  await withData(LARGE, async (shop, measureAs) => {
    await measureAs('10,000 finished');
    await reopenEverySale(shop);
    await measureAs('10,000 open');
  });
  return stages;
}

export function tables(stages) {
  const entries = Object.entries(stages);
  const rowsOf = (part, cell) =>
    Object.keys(entries[0][1][part]).map((name) => ({
      Work: name,
      ...Object.fromEntries(entries.map(([stage, all]) => [stage, cell(all[part][name])])),
    }));
  const firstAndLater = (timing) =>
    [timing?.firstMs, timing?.laterMs].map(figure).filter(Boolean).join(' / ');
  const slowest = entries.flatMap(([stage, { statements }]) =>
    statements.map(({ ms, query }) => ({ Data: stage, ms: figure(ms), Statement: query })),
  );
  return [
    table(
      'Ms for the first call / later ones. One sale has 1,000 purchases, then 1,000,000',
      rowsOf('operations', firstAndLater),
    ),
    table('Upkeep', rowsOf('upkeep', figure)),
    table('The slowest SQL statements', slowest),
  ];
}
