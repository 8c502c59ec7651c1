import { rush, warmUp } from '../harness/buying.js';
import { loadTable, ratios, targetTable } from '../harness/figures.js';
import { sharedSecret } from '../harness/identity.js';
import { interleave } from '../harness/rounds.js';
import { SERVICE } from '../harness/server.js';

/** Every server is cut at the same time, so that each has had as long to reach its speed. */
export const defaults = { seconds: 20 };

export async function run(bench) {
  const servers = [SERVICE, 'tuned', 'textbook', 'postgres-only', 'bare'];
  return interleave(bench, servers, { identity: await sharedSecret() }, async (rig) => {
    await warmUp(rig);
    return { rush: await rush(rig, bench.seconds) };
  });
}

export const tables = ({ rush }) => [
  loadTable('The rush: 1,000 units, 200,000 buyers, 5 clicks each', rush, { Winners: 'winners' }),
  targetTable([
    ['Requests a second ÷ tuned', ratios(rush, 'tuned'), { atLeast: 2 }],
    ['Requests a second ÷ textbook', ratios(rush, 'textbook'), { atLeast: 6 }],
    ['p99 ÷ tuned', ratios(rush, 'tuned', 'p99Ms'), { atMost: 1 }],
    ['Requests a second ÷ bare', ratios(rush, 'bare')],
  ]),
];
