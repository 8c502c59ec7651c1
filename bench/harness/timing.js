import assert from 'node:assert/strict';
import { median } from './figures.js';

export async function timeMs(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export async function medianMs(times, work) {
  const durations = [];
  for (let turn = 0; turn < times; turn++) durations.push(await timeMs(() => work(turn)));
  return median(durations);
}

/** So that a refusal is never timed as if it were the work. */
export async function ok(request) {
  const response = await request;
  assert(response.status < 300, `Expected success, but got ${response.status} ${response.text}`);
  return response;
}
