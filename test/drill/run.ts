import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Command, InvalidArgumentError } from 'commander';
import { installMissingServers } from '../../src/cli/local/servers/programs.js';
import { FAULTS } from './faults/index.js';

const NAMES = Object.keys(FAULTS);
const NAME_WIDTH = Math.max(...NAMES.map((name) => name.length));
const COLUMNS = {
  seed: 'seed',
  requests: 'requests',
  won: ' 201',
  pending: ' 202',
  unavailable: ' 503',
  slowestMs: 'slowest ms',
  recoveryMs: 'recovery ms',
  memoryMb: 'RSS MB',
  stallMs: 'stall ms',
};

function wholeNumber(text: string) {
  if (!/^\s*[1-9]\d{0,8}\s*$/.test(text))
    throw new InvalidArgumentError('Use whole numbers from 1.');
  return Number(text);
}

const program = new Command('npm run drill --')
  .description('Strikes a live sale with faults, and checks every guarantee.')
  .argument('[faults...]', `all by default: ${NAMES.join(', ')}`)
  .option('--seeds <list>', 'such as 1,2,3', (list) => list.split(',').map(wholeNumber), [1])
  .option('--jobs <count>', 'drills to run side by side', wholeNumber, 2)
  .parse();
const { seeds, jobs } = program.opts();
const unknown = program.args.find((name) => !NAMES.includes(name));
if (unknown) program.error(`There is no fault "${unknown}". Choose from ${NAMES.join(', ')}.`);

const waiting = NAMES.filter(
  (name) => program.args.length === 0 || program.args.includes(name),
).flatMap((name) => seeds.map((seed) => ({ name, seed })));
const drillCount = waiting.length;
let passed = 0;

function print(name: string, cell: (key: string, title: string) => string, verdict: string) {
  const cells = Object.entries(COLUMNS).map(([key, title]) =>
    cell(key, title).padStart(title.length),
  );
  console.log([name.padEnd(NAME_WIDTH), ...cells, verdict].join('  '));
}

function report({ name, violations, logs, ...figures }) {
  const cell = (key: string) =>
    key in figures ? String(Math.round(figures[key] ?? Infinity)) : '';
  print(name, cell, violations.length === 0 ? 'ok' : 'FAILED');
  for (const violation of violations) console.log(`    ${violation}`);
  for (const line of logs) console.error(`      ${line}`);
  if (violations.length === 0) passed++;
}

/** Keeps to the stage that it has while that has work, then prefers one that no lane is on. */
const stagesInUse = new Map<number, string>();
function nextJob(lane: number) {
  const stageOf = ({ name }) => FAULTS[name].stage;
  const job =
    waiting.find((one) => stageOf(one) === stagesInUse.get(lane)) ??
    waiting.find((one) => ![...stagesInUse.values()].includes(stageOf(one))) ??
    waiting[0];
  stagesInUse.set(lane, stageOf(job));
  return waiting.splice(waiting.indexOf(job), 1)[0];
}

async function runLane(lane: number) {
  const child = fork(new URL('lane.ts', import.meta.url));
  const exited = once(child, 'exit');
  while (waiting.length > 0 && child.connected) {
    const job = nextJob(lane);
    child.send(job);
    const crashed = exited.then(() => [{ violations: ['the drill crashed'], logs: [] }]);
    const [result] = await Promise.race([once(child, 'message'), crashed]);
    report({ ...job, ...result });
  }
  if (child.connected) child.disconnect();
  await exited;
}

await installMissingServers();
print('fault', (_, title) => title, 'result');
await Promise.all(Array.from({ length: Math.min(jobs, drillCount) }, (_, lane) => runLane(lane)));
console.log(`\n${passed} of ${drillCount} drills passed in ${Math.round(process.uptime())} s.`);
process.exitCode = passed === drillCount ? 0 : 1;
