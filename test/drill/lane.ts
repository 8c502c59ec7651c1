// A process that runs the drills it is sent, one at a time. Setting a stage up blocks the event
// loop, so drills that shared a process would spoil each other's timings.
import { setTimeout as sleep } from 'node:timers/promises';
import { drill } from './drill.js';
import { FAULTS } from './faults/index.js';
import { Stage } from './stages.js';

const LIMIT_MS = 180_000;

let stage: Stage | undefined;
let restore: (() => Promise<unknown>) | undefined;

async function closeStage() {
  await stage?.close();
  stage = restore = undefined;
}

async function run({ name, seed }: { name: string; seed: number }) {
  const fault = FAULTS[name];
  if (stage?.name !== fault.stage) await closeStage();
  await restore?.();
  if (!stage) await (stage = new Stage(fault.stage)).open();
  restore = async () => fault.restore?.(stage);
  return drill(stage, fault, seed);
}

/** The end of each replica's log, which goes with its stage. */
function lastLogLines() {
  const replicas = stage?.shop.replicas ?? [];
  return replicas.flatMap(({ logs }, index) =>
    logs
      .trim()
      .split('\n')
      .slice(-8)
      .map((line) => `replica ${index}: ${line}`),
  );
}

process.on('message', async (job) => {
  const overdue = sleep(LIMIT_MS).then(() => Promise.reject(new Error('It ran out of time.')));
  const result = await Promise.race([run(job), overdue]).catch((error) => ({
    violations: [`the drill stopped: ${error.stack}`],
  }));
  const hasFailed = result.violations.length > 0;
  const logs = hasFailed ? lastLogLines() : [];
  if (hasFailed) await closeStage();
  process.send({ ...result, logs });
});

process.once('disconnect', () => closeStage().finally(() => process.exit()));
