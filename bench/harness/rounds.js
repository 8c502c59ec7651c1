import { withRig } from './rig.js';

/**
 * Measures each server once a round, starting one further along each time, so that a noisy spell
 * falls on all alike. `measure` gives a sample for each kind of work that it times.
 * Returns `{ [work]: { [server]: [sample of each round] } }`.
 */
export async function interleave(bench, servers, setup, measure) {
  const chosen = servers.filter((name) => bench.only?.includes(name) ?? true);
  const samples = {};
  for (let round = 0; round < bench.rounds; round++) {
    for (const turn of chosen.keys()) {
      const name = chosen[(round + turn) % chosen.length];
      const measured = await withRig(bench, name, setup, measure);
      for (const [work, sample] of Object.entries(measured)) {
        ((samples[work] ??= {})[name] ??= []).push(sample);
        const rate = `${Math.round(sample.perSecond)}/s ${JSON.stringify(sample.statuses)}`;
        console.error(`round ${round + 1}, ${work}, ${name}: ${rate}`);
        if (sample.errors > 0) bench.fault(`${name} failed ${sample.errors} requests in ${work}`);
      }
    }
  }
  return samples;
}
