import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { UNITS, buying, rush, warmUp } from '../harness/buying.js';
import { loadTable, pluck, ratios, targetTable } from '../harness/figures.js';
import { buyerId, sharedSecret } from '../harness/identity.js';
import { interleave } from '../harness/rounds.js';
import { SERVICE } from '../harness/server.js';
import { eventually } from '../../test/support/index.js';

export const defaults = { seconds: 3 };

/** The commands that Redis runs during `work`: all, the 1 s tick's too, and those for the buyer. */
async function monitored(rig, work) {
  const monitor = await rig.redis.monitor();
  const commands = [];
  monitor.on('monitor', (_time, args) => commands.push(args.join(' ')));
  const sample = await work();
  const end = await rig.redis.echo(randomUUID());
  await eventually(() => assert(commands.includes(`echo ${end}`)));
  monitor.disconnect();
  const forBuyer = commands.filter((command) => command.includes(buyerId(0)));
  return { ...sample, commands: commands.length, commandsForBuyer: forBuyer.length };
}

async function measure(rig, seconds) {
  await warmUp(rig);
  const rushing = await rush(rig, seconds);

  const clicking = { ...buying(await rig.openSale(UNITS)), tokens: rig.identity.tokens };
  const usingUp = await monitored(rig, () =>
    rig.load({ ...clicking, seconds: 1, expected: [200, 201, 202, 429] }),
  );
  assert(usingUp.commandsForBuyer > 0, 'The monitor cannot tell which commands are for the buyer');
  const blocked = await monitored(rig, () => rig.load({ ...clicking, seconds, expected: [429] }));
  return { blocked, rushing };
}

export async function run(bench) {
  assert(bench.seconds <= 20, 'A longer run would outlast the block');
  const setup = { identity: await sharedSecret() };
  return interleave(bench, [SERVICE], setup, (rig) => measure(rig, bench.seconds));
}

export function tables({ blocked, rushing }) {
  const ours = blocked?.[SERVICE] ?? [];
  const againstRush = ratios({ ...blocked, rush: rushing?.[SERVICE] }, 'rush');
  return [
    loadTable('One blocked buyer who keeps clicking', blocked, { Requests: 'requests' }),
    targetTable([
      ['Requests a second ÷ the rush', againstRush, { atLeast: 1 }],
      ['Redis commands for the buyer', pluck(ours, 'commandsForBuyer'), { atMost: 0 }],
      ['All Redis commands, background work included', pluck(ours, 'commands')],
    ]),
  ];
}
