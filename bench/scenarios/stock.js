import { WARM_UP_SECONDS, buying, waitForPurchases } from '../harness/buying.js';
import { loadTable, ratios, targetTable } from '../harness/figures.js';
import { CROWD, WARM_UP_CROWD, sharedSecret } from '../harness/identity.js';
import { interleave } from '../harness/rounds.js';
import { SERVICE } from '../harness/server.js';

export const defaults = { seconds: 8 };

async function sellToEveryone(rig, crowd) {
  const saleId = await rig.openSale(CROWD);
  const sample = await rig.load({ ...buying(saleId), ...crowd, clicks: 1, expected: [201, 202] });
  // What Postgres holds as the last reply arrives, whatever the replies promised.
  const committed = await rig.committed(saleId);
  await waitForPurchases(rig, saleId, sample.requests - sample.errors);
  return { ...sample, committed, perSecond: committed / sample.seconds };
}

export async function run(bench) {
  const identity = await sharedSecret();
  return interleave(bench, [SERVICE, 'postgres-only'], { identity }, async (rig) => {
    const { tokens, warmUpTokens } = identity;
    await sellToEveryone(rig, {
      tokens: warmUpTokens,
      buyers: WARM_UP_CROWD,
      seconds: WARM_UP_SECONDS,
    });
    return { stock: await sellToEveryone(rig, { tokens, buyers: CROWD, seconds: bench.seconds }) };
  });
}

export const tables = ({ stock }) => [
  loadTable('Stock for everyone: purchases committed on one sale', stock),
  targetTable([
    ['Purchases a second ÷ postgres-only', ratios(stock, 'postgres-only'), { atLeast: 3 }],
  ]),
];
