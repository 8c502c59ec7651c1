import assert from 'node:assert/strict';
import { eventually } from '../../test/support/index.js';
import { WARM_UP_CROWD } from './identity.js';

export const UNITS = 1000;
export const WARM_UP_SECONDS = 3;
/** Few, so that even a slow server spends most of its warm-up on losers, as it will later. */
const WARM_UP_UNITS = 200;

export const buying = (saleId) => ({ method: 'POST', path: `/v1/sales/${saleId}/purchases` });

/**
 * Buyers arrive one after another, and each clicks again whenever 1,000 more have arrived: every
 * 0.3 s, when 200,000 come in a minute. So about one click in five brings a new token, however
 * early a run is cut.
 */
const CLICKING = { clicks: 5, gap: 1000, expected: [200, 201, 202, 409] };

export function waitForPurchases(rig, saleId, count) {
  return eventually(async () => assert.equal(await rig.committed(saleId), count), 60_000);
}

async function sellOut(rig, units, crowd) {
  const saleId = await rig.openSale(units);
  const sample = await rig.load({ ...buying(saleId), ...CLICKING, ...crowd });
  if (rig.server.name === 'bare') return sample;

  // Only a very short run ends before the sale has sold out.
  const { 201: won = 0, 202: pending = 0, 409: lost = 0 } = sample.statuses;
  const winners = lost > 0 ? units : won;
  assert(won <= winners && winners <= won + pending, `${won} buyers were told that they won`);
  await waitForPurchases(rig, saleId, winners);
  return { ...sample, winners };
}

export function warmUp(rig) {
  const tokens = rig.identity.warmUpTokens;
  return sellOut(rig, WARM_UP_UNITS, { tokens, buyers: WARM_UP_CROWD, seconds: WARM_UP_SECONDS });
}

export function rush(rig, seconds) {
  return sellOut(rig, UNITS, { tokens: rig.identity.tokens, buyers: rig.identity.crowd, seconds });
}
