import { rush, warmUp } from '../harness/buying.js';
import { loadTable, ratios, targetTable } from '../harness/figures.js';
import { CROWD, jwks } from '../harness/identity.js';
import { interleave } from '../harness/rounds.js';
import { SERVICE } from '../harness/server.js';

/** More than one core can verify, so a cut run needs no more tokens signed than this. */
const MOST_BUYERS_A_SECOND = 10_000;

export const defaults = { seconds: 5 };

export async function run(bench) {
  const crowd = Math.min(CROWD, Math.ceil(bench.seconds * MOST_BUYERS_A_SECOND));
  return interleave(bench, [SERVICE, 'tuned'], { identity: await jwks(crowd) }, async (rig) => {
    await warmUp(rig);
    return { rush: await rush(rig, bench.seconds) };
  });
}

export const tables = ({ rush }) => [
  loadTable('The rush, with RS256 tokens and a JWKS', rush, { Winners: 'winners' }),
  targetTable([['Requests a second ÷ tuned', ratios(rush, 'tuned')]]),
];
