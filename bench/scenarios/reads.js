import assert from 'node:assert/strict';
import { buying, waitForPurchases } from '../harness/buying.js';
import { loadTable, ratios, targetTable } from '../harness/figures.js';
import { buyerId, sharedSecret } from '../harness/identity.js';
import { interleave } from '../harness/rounds.js';
import { SERVICE } from '../harness/server.js';

const BUYERS = 5000;
const WARM_UP_READS = 3;
/** With the purchase and the warm-up, this keeps each buyer within the default quota of 100. */
const MOST_READS = 90;
/** All of wrk's requests come from one address, which the default quota would soon refuse. */
const env = { RATE_LIMIT_ANONYMOUS: '1000000000' };

export const defaults = { seconds: 3 };

async function measure(rig, seconds) {
  const crowd = { tokens: rig.identity.tokens, buyers: BUYERS, seconds: 60 };
  const saleId = await rig.openSale(BUYERS);
  await rig.load({ ...buying(saleId), ...crowd, clicks: 1, expected: [201, 202] });
  await waitForPurchases(rig, saleId, BUYERS);

  const mine = { method: 'GET', path: '/v1/me/purchases', expected: [200], ...crowd };
  await rig.load({ ...mine, clicks: WARM_UP_READS });
  const signedIn = await rig.load({ ...mine, clicks: MOST_READS, seconds });
  const { body } = await rig.as(buyerId(BUYERS - 1)).get(mine.path);
  assert.equal(body.items[0].buyerId, buyerId(BUYERS - 1));

  const sale = { method: 'GET', path: `/v1/sales/${saleId}`, expected: [200] };
  await rig.load({ ...sale, seconds: 1 });
  return { public: await rig.load({ ...sale, seconds }), signedIn };
}

export async function run(bench) {
  const servers = [SERVICE, 'cache-interceptor', 'bentocache'];
  const setup = { identity: await sharedSecret(), env };
  return interleave(bench, servers, setup, (rig) => measure(rig, bench.seconds));
}

export function tables(reads) {
  const size = { 'Body bytes': 'bodyBytes' };
  return [
    loadTable('GET /v1/sales/{id}, with the quota of an address raised', reads.public, size),
    loadTable('GET /v1/me/purchases, by 5,000 buyers in turn', reads.signedIn, size),
    targetTable([
      ['Public ÷ cache-interceptor', ratios(reads.public, 'cache-interceptor'), { atLeast: 2 }],
      [
        'Signed in ÷ cache-interceptor',
        ratios(reads.signedIn, 'cache-interceptor'),
        { atLeast: 2 },
      ],
      ['Public ÷ bentocache', ratios(reads.public, 'bentocache')],
      ['Signed in ÷ bentocache', ratios(reads.signedIn, 'bentocache')],
    ]),
  ];
}
