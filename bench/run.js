import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { Argument, InvalidArgumentError, program } from 'commander';
import { installMissingServers } from '../src/cli/local/servers/programs.js';
import { drawChart } from './harness/chart.js';
import { describeMachine, moveToLoadCore } from './harness/machine.js';
import { withPostgres } from './harness/postgres.js';
import { readResults, saveResult } from './harness/results.js';
import { SERVICE } from './harness/server.js';

const SCENARIOS = [
  'rush',
  'stock',
  'reads',
  'blocked',
  'minute',
  'jwks',
  'invalidation',
  'wide',
  'report',
];
const PEERS = ['tuned', 'textbook', 'postgres-only', 'bare', 'cache-interceptor', 'bentocache'];
const SERVERS = [SERVICE, ...PEERS];

function count(text) {
  if (!/^[1-9]\d*$/.test(text))
    throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

function servers(text) {
  const names = text.split(',').map((name) => name.trim());
  if (names.every((name) => SERVERS.includes(name))) return names;
  throw new InvalidArgumentError(`The servers are ${SERVERS.join(', ')}.`);
}

program
  .name('npm run bench --')
  .description(
    'Measures the built service beside its peers. With --only or --node-args, saves nothing.',
  )
  .addArgument(new Argument('[scenario...]', 'all by default').choices(SCENARIOS))
  .option('--rounds <n>', 'interleaved rounds (default: 5; 1 for wide and report)', count)
  .option('--seconds <n>', 'when to cut each load (default: set by the scenario)', count)
  .option('--only <servers>', `some of ${SERVERS.join(',')}`, servers)
  .option('--node-args <args>', 'for the service; --cpu-prof writes to bench/.data', (text) =>
    text.split(' ').filter(Boolean),
  )
  .option('--show', 'print the saved results and redraw the chart, measuring nothing')
  .parse();

const { show, ...options } = program.opts();
const names = program.args.length > 0 ? program.args : SCENARIOS;
const saving = !options.only && !options.nodeArgs;

async function prepare() {
  if (spawnSync('wrk').error || spawnSync('taskset').error || availableParallelism() < 2) {
    program.error('The benchmarks need Linux, two cores, taskset and wrk (apt install wrk).');
  }
  await installMissingServers();
  moveToLoadCore();
}

async function measure(name, scenario) {
  console.error(`\n# ${name}`);
  const settings = { rounds: 5, ...scenario.defaults, ...options };
  const faults = [];
  const fault = (message) => faults.push(message);
  const samples = await withPostgres((postgres) =>
    scenario.run({ nodeArgs: [], ...settings, postgres, fault }),
  );
  const result = { measuredAt: new Date(), machine: describeMachine(), settings, faults, samples };
  if (saving) await saveResult(name, result);
  return result;
}

if (!show) await prepare();
for (const name of names) {
  const scenario = await import(`./scenarios/${name}.js`);
  const result = show ? (await readResults())[name] : await measure(name, scenario);
  if (!result) continue;
  console.log(scenario.tables(result.samples).join(''));
  for (const fault of result.faults) {
    console.error(`Fault: ${fault}`);
    process.exitCode = 1;
  }
}
if (saving) await drawChart(await readResults());
