import { rush } from '../harness/buying.js';
import { loadTable, pluck, targetTable } from '../harness/figures.js';
import { sharedSecret } from '../harness/identity.js';
import { interleave } from '../harness/rounds.js';
import { SERVICE } from '../harness/server.js';

export const defaults = { seconds: 300 };

/** No warm-up: a real minute starts cold, and the peaks of memory should be its own. */
export async function run(bench) {
  return interleave(bench, [SERVICE], { identity: await sharedSecret() }, async (rig) => ({
    minute: await rush(rig, bench.seconds),
  }));
}

export function tables({ minute }) {
  const ours = (field) => pluck(minute?.[SERVICE] ?? [], field);
  return [
    loadTable('The whole rush, from a cold start', minute, { Winners: 'winners' }),
    targetTable([
      ['Requests answered', ours('requests'), { atLeast: 1_000_000 }],
      ['Seconds', ours('seconds'), { atMost: 60 }],
      ['Peak RSS, MB', ours('peakRssMb'), { atMost: 300 }],
      ['Peak Redis memory, MB', ours('redisPeakMb'), { atMost: 64 }],
    ]),
  ];
}
