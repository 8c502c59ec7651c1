import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { eventually, type Shop } from '../support/index.js';
import { checkSale } from './checker.js';
import type { Fault } from './faults/fault.js';
import { type Entry, now } from './journal.js';
import { Scene } from './scene.js';
import type { Stage } from './stages.js';
import { assertNothingStranded } from './stores.js';

const ANSWER_MS = 3000;
const RECOVERY_MS = 5000;
const MEMORY_MB = 400;

/** Well past the bounds, so that a report tells "late" from "never". */
const PATIENCE_MS = 12_000;

const firstLine = ({ message }: Error) => message.split('\n')[0];

/** Runs a sale, strikes it with the fault, and holds the outcome against every guarantee. */
export async function drill(stage: Stage, fault: Fault, seed: number) {
  const { shop } = stage;
  const scene = new Scene(shop, seed);
  const stalls = monitorEventLoopDelay();
  try {
    await scene.open();
    stalls.enable();
    await fault.prepare?.(scene, stage);
    await sleep(1000 + scene.roll(500));

    const struckAt = now();
    await fault.strike(scene, stage);
    const backAt = now();
    const [recovery, memoryMb] = await Promise.all([recover(scene, backAt), largestMb(shop)]);
    // The crowd gets to use what has recovered, before the books are checked.
    await sleep(700);
    await scene.close(PATIENCE_MS);

    const inDoubt = ({ sentAt, answeredAt }: Entry) =>
      Boolean(fault.setsRedisBack) && answeredAt >= struckAt && sentAt <= backAt + RECOVERY_MS;
    const { entries } = scene.journal;
    const owed = entries.filter(({ replica }) => !scene.victims.has(replica));
    const slowestMs = Math.max(...owed.map(({ sentAt, answeredAt }) => answeredAt - sentAt));
    const count = (wanted: number) => entries.filter(({ status }) => status === wanted).length;

    const violations = [...recovery.violations, ...badAnswers(owed, fault)];
    if (memoryMb > MEMORY_MB) violations.push(`a replica grew to ${memoryMb} MB`);
    for (const { sale } of scene.sales) {
      await eventually(() => assertNothingStranded(shop, sale.id), RECOVERY_MS).catch((error) =>
        violations.push(`stranded at the end: ${firstLine(error)}`),
      );
      violations.push(...(await checkSale(shop, scene.journal, sale, inDoubt)));
    }
    return {
      requests: entries.length,
      won: count(201),
      pending: count(202),
      unavailable: count(503),
      slowestMs,
      recoveryMs: recovery.ms,
      memoryMb,
      stallMs: stalls.max / 1e6,
      violations: [...new Set(violations)],
    };
  } finally {
    stalls.disable();
    await scene.close(0);
  }
}

/** Times each thing that must come right by itself once the stores are back. */
async function recover(scene: Scene, backAt: number) {
  const { shop, ample, witnesses, replicasInService } = scene;
  const sells = async (replica: number) => {
    const { status } = await ample.buy(shop.buyer(), replica);
    assert.equal(status, 201, `a buy got ${status}`);
  };
  const goals: [string, () => Promise<unknown>][] = [
    ['the busy sale', () => assertNothingStranded(shop, scene.busy.sale.id)],
    ['the quiet sale', () => assertNothingStranded(shop, scene.quiet.sale.id)],
    ['the queue', () => assertWorking(shop, replicasInService.length)],
    ...replicasInService.flatMap((replica) => [
      [`selling on replica ${replica}`, () => sells(replica)],
      ...witnesses.map((one) => [`reading on replica ${replica}`, () => one.assertFresh(replica)]),
    ]),
  ];

  const violations: string[] = [];
  const reach = async ([name, goal]) => {
    try {
      await eventually(goal, PATIENCE_MS);
      const ms = Math.round(now() - backAt);
      if (ms > RECOVERY_MS) violations.push(`late: ${name} took ${ms} ms to recover`);
    } catch (error) {
      violations.push(`${name} did not recover: ${firstLine(error)}`);
    }
  };
  await Promise.all(goals.map(reach));
  return { violations, ms: now() - backAt };
}

/** The tick would cover for dead workers, so the queue is looked at directly. */
async function assertWorking({ redis }: Shop, replicaCount: number) {
  const lists = (await redis.primaries()).map(({ client }) => client.client('LIST'));
  const waiting = (await Promise.all(lists)).join('').match(/flags=b .* cmd=bzpopmin/g) ?? [];
  assert.ok(waiting.length >= replicaCount, `only ${waiting.length} workers wait for jobs`);
  assert.equal(await redis.client.llen('{bull}:settle:wait'), 0, 'jobs are left waiting');
}

function* badAnswers(entries: Entry[], { isHarmless }: Fault) {
  const expected = [200, 201, 409, ...(isHarmless ? [] : [202, 503])];
  for (const { kind, status, body, headers, error, sentAt, answeredAt } of entries) {
    if (answeredAt - sentAt > ANSWER_MS)
      yield `late: a request to ${kind} took over ${ANSWER_MS} ms`;
    if (!expected.includes(status))
      yield `a request to ${kind} got ${status} ${body?.code ?? error ?? ''}`;
    if (status === 503 && !headers['retry-after']) yield 'a 503 had no Retry-After';
    if (kind === 'buy' && status === 409 && body.code !== 'sold_out')
      yield `a buy got ${body.code}`;
  }
}

/** Read as the fault ends, when the most work has piled up. */
async function largestMb({ replicas }: Shop) {
  const pids = replicas.map(({ pid }) => pid).filter(Boolean);
  const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', pids.join()]);
  return Math.round(Math.max(...stdout.trim().split(/\s+/).map(Number)) / 1024);
}
