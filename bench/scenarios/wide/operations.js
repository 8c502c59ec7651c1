import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { daysAgo } from '../../../test/support/history.js';
import { ORG } from '../../harness/identity.js';
import { medianMs, ok, timeMs } from '../../harness/timing.js';
import { DAYS_OF_HISTORY, REGULAR, STORE } from './seed.js';

const REPEATS = 5;
const PAGE_SIZE = 50;

/** Walking a million purchases for the real cursor would take longer than all the rest. */
const cursorAfter = (ordinal) => `cursor=${Buffer.from(`after:${ordinal}`).toString('base64url')}`;

/** Times every route and command. `firstMs` is the miss, where a route is cached. */
export async function timeOperations(bench, rig, saleId, { buyers }) {
  const { staff, shop } = rig;
  const [anyone, regular] = [rig.as(), rig.as(REGULAR)];
  const admin = rig.as('admin', { roles: ['flash-sale:admin'] });
  const timings = {};

  async function time(name, work, repeats = REPEATS) {
    try {
      const firstMs = await timeMs(() => work(repeats));
      timings[name] = { firstMs, laterMs: await medianMs(repeats, work) };
    } catch (error) {
      bench.fault(`${name}: ${error.message}`);
    }
  }
  const route = (name, request, repeats) => time(name, (turn) => ok(request(turn)), repeats);
  async function list(name, client, path, deepOrdinal) {
    await route(`GET ${name}`, () => client.get(path));
    await time(`GET ${name}, deepest page`, async () => {
      const { body } = await ok(client.get(`${path}?${cursorAfter(deepOrdinal)}`));
      assert.equal(body.items.length, PAGE_SIZE);
    });
  }

  const sale = `/v1/sales/${saleId}`;
  const { productId } = (await ok(staff.get('/v1/staff/sales?limit=1'))).body.items[0];
  const product = `/v1/products/${productId}`;
  const oldest = PAGE_SIZE + 1;
  await list('products', staff, '/v1/products', oldest);
  await list('sales', anyone, '/v1/sales', oldest);
  await list('staff/sales', staff, '/v1/staff/sales', oldest);
  await list('staff/stores/{store}/sales', staff, `/v1/staff/stores/${STORE}/sales`, oldest);
  await list('me/purchases', regular, '/v1/me/purchases', buyers + oldest);
  await list('sales/{id}/purchases', staff, `${sale}/purchases`, buyers - PAGE_SIZE);
  await route('GET sales/{id}/purchases?status', () =>
    staff.get(`${sale}/purchases?status=expired`),
  );
  const current = `/v1/sales?org=${ORG}&endsAfter=${new Date().toISOString()}`;
  await route('GET sales?org&endsAfter', () => anyone.get(current));
  await route('GET products/{id}', () => staff.get(product));
  await route('GET sales/{id}', () => anyone.get(sale));
  await route('GET sales/{id}/availability', () => anyone.get(`${sale}/availability`));
  await route('GET sales/{id}/purchases/me', () => rig.as('seeded-1').get(`${sale}/purchases/me`));
  await route('GET sales/{id}/audit', () => staff.get(`${sale}/audit`), 0);
  for (const path of [
    'v1/best-sellers',
    'health/live',
    'health/ready',
    'openapi.json',
    'docs',
    '',
  ]) {
    await route(`GET ${path.replace('v1/', '') || '/'}`, () => anyone.get(`/${path}`));
  }

  await route('POST products', () =>
    staff.post('/v1/products', { name: 'New', sku: randomUUID() }),
  );
  await route('PATCH products/{id}', (turn) => staff.patch(product, { name: `Phone ${turn}` }));
  await time('POST sales', () => rig.openSale(10, { productId }));
  await route('PATCH sales/{id}', (turn) => staff.patch(sale, { listPriceMinor: 30_000 + turn }));

  // The big sale is sold out, so it gives up some units, sells them again and is left as it was.
  const adjust = (delta) => staff.post(`${sale}/stock-adjustments`, { id: randomUUID(), delta });
  const { items } = (await ok(staff.get(`${sale}/purchases?status=confirmed`))).body;
  const purchase = (turn) => `/v1/purchases/${items[turn + 1].id}`;
  await route('GET purchases/{id}', (turn) => staff.get(purchase(turn)));
  await route('POST purchases/{id}/payment', (turn) =>
    staff.post(`${purchase(turn)}/payment`, { reference: randomUUID() }),
  );
  await route('POST purchases/{id}/cancellation', (turn) =>
    staff.post(`${purchase(turn)}/cancellation`, {}),
  );
  await route('POST sales/{id}/stock-adjustments', (turn) => adjust(turn % 2 === 1 ? -1 : 1));
  await route('POST sales/{id}/purchases', () => rig.as(randomUUID()).buy(saleId));
  await route('DELETE buyers/{id}', (turn) =>
    admin.delete(`/v1/buyers/${items[turn + 1].buyerId}`),
  );

  const crowd = ['--url', rig.server.origin, '--buyers', '200', '--stock', '10'];
  const commands = [['migrate'], ['token'], ['queues'], ['audit', saleId], ['report']];
  for (const args of [...commands, ['rush', ...crowd]]) {
    const command = async () => {
      const { code, stdout, stderr } = await shop.cli(args);
      assert.equal(code, 0, stdout + stderr);
    };
    await time(`flash-sale ${args[0]}`, command, 0);
  }

  // The first day's report has a line for each sale.
  const report = `/v1/reports/${daysAgo(DAYS_OF_HISTORY)}`;
  await route('GET reports', () => staff.get('/v1/reports'));
  await route('GET reports/{date}', () => staff.get(report));
  await route('GET reports/{date} as CSV', () =>
    staff.get(report, undefined, { accept: 'text/csv' }),
  );
  return timings;
}
