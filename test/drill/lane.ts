// A process that runs the drills it is sent, one at a time. Setting a stage up blocks the event
// loop, so drills that shared a process would spoil each other's timings.
import { drill } from './drill.js';
import { FAULTS } from './faults/index.js';
import { Stage } from './stages.js';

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
  const result = await run(job).catch((error) => ({
    violations: [`the drill could not be run: ${error.stack}`],
  }));
  const hasFailed = result.violations.length > 0;
  const logs = hasFailed ? lastLogLines() : [];
  if (hasFailed) await closeStage();
  process.send({ ...result, logs });
});

process.once('disconnect', () => closeStage().finally(() => process.exit()));
