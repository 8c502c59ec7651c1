import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { daysAgo, sellAt } from './support/history.js';
import { useShop } from './support/index.js';
import { Contract } from './support/openapi.js';

const shop = useShop({ env: { RATE_LIMIT_BUYER: '20' }, ownPostgres: true });
const contract = new Contract();
const call = contract.call.bind(contract);
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();

beforeAll(async () => contract.load((await shop.anonymous().get('/openapi.json')).body));

describe('real responses match the document', () => {
  test('the catalog', async () => {
    const staff = shop.staff();
    const { id: productId } = await call(staff, 'createProduct', 201, {
      body: { name: 'Phone', sku: 'P' },
    });
    await call(staff, 'updateProduct', 200, { id: productId, body: { description: 'Slim' } });
    await call(staff, 'getProduct', 200, { id: productId });

    const terms = {
      productId,
      stock: 2,
      priceMinor: 100,
      currency: 'EUR',
      startsAt: inHours(-1),
      endsAt: inHours(1),
    };
    const { id } = await call(staff, 'createSale', 201, {
      body: { ...terms, store: 'north', listPriceMinor: 200, holdSeconds: null },
    });
    await call(staff, 'createSale', 201, { body: terms });
    await call(staff, 'createSale', 'not_found', { body: { ...terms, productId: randomUUID() } });
    await call(staff, 'updateSale', 200, { id, body: { paused: true } });
    await call(staff, 'updateSale', 'sale_started', { id, body: { priceMinor: 101 } });

    const adjustment = { id: randomUUID(), delta: 1 };
    await call(staff, 'adjustStock', 200, { id, body: adjustment });
    await call(staff, 'adjustStock', 'adjustment_conflict', {
      id,
      body: { ...adjustment, delta: 2 },
    });
    await call(staff, 'adjustStock', 'stock_in_use', { id, body: { id: randomUUID(), delta: -9 } });

    await call(shop.anonymous(), 'getSale', 200, { id });
    await call(shop.anonymous(), 'listSales', 200, { query: { limit: 1, org: 'acme' } });
    await call(staff, 'listProducts', 200);
    await call(staff, 'listStaffSales', 200, { query: { endsAfter: inHours(0) } });
    await call(staff, 'listStoreSales', 200, { store: 'north' });
  });

  test('a purchase, from buying to erasure', async () => {
    const { id: saleId } = await shop.createSale({ stock: 1, holdSeconds: 600 });
    const [buyer, staff, payments] = [shop.buyer(), shop.staff(), shop.payments()];
    const { id } = await call(buyer, 'buy', 201, { saleId });
    await call(buyer, 'buy', 200, { saleId });
    await call(shop.buyer(), 'buy', 'sold_out', { saleId });
    await call(buyer, 'didIWin', 200, { saleId });
    await call(buyer, 'getPurchase', 200, { id });
    await call(buyer, 'listOwnPurchases', 200);
    await call(shop.anonymous(), 'getAvailability', 200, { saleId });
    await call(shop.anonymous(), 'listBestSellers', 200);
    await call(staff, 'auditSale', 200, { saleId });
    await call(staff, 'listSalePurchases', 200, { saleId, query: { status: 'reserved' } });
    await call(staff, 'listSalePurchases', 200, { saleId, accept: 'text/csv' });

    await call(payments, 'recordPayment', 'amount_mismatch', {
      id,
      body: { reference: 'a', amountMinor: 1 },
    });
    await call(payments, 'recordPayment', 200, { id, body: { reference: 'b' } });
    await call(payments, 'recordPayment', 'already_paid', { id, body: { reference: 'c' } });
    await call(shop.admin(), 'eraseBuyer', 'sale_open', { buyerId: buyer.id });
    await call(buyer, 'cancelPurchase', 'forbidden', { id, body: {} });
    await call(staff, 'cancelPurchase', 'condition_failed', { id, body: { ifStatus: 'reserved' } });
    await call(staff, 'cancelPurchase', 200, { id, body: {} });
    await call(payments, 'recordPayment', 'cancelled', { id, body: { reference: 'd' } });
    await call(shop.admin(), 'eraseBuyer', 204, { buyerId: buyer.id });
  });

  test('a sale that is not open', async () => {
    const { id } = await shop.createSale({ startsAt: inHours(0.5) });
    await call(shop.buyer(), 'buy', 'not_started', { saleId: id });
    await call(shop.staff(), 'updateSale', 200, { id, body: { paused: true } });
    await call(shop.buyer(), 'buy', 'paused', { saleId: id });
    await call(shop.staff(), 'updateSale', 200, { id, body: { endsAt: inHours(-1) } });
    await call(shop.buyer(), 'buy', 'ended', { saleId: id });
  });

  test('a report', async () => {
    const date = daysAgo(1);
    await sellAt(shop, (await shop.createSale()).id, `${date}T12:00Z`, ['ann@buyer.example']);
    await shop.cli(['report']);
    await call(shop.staff(), 'listReports', 200);
    await call(shop.admin(), 'getReport', 200, { date });
    await call(shop.admin(), 'getReport', 200, { date, accept: 'text/csv' });
  });

  test('the refusals that routes share', async () => {
    const saleId = randomUUID();
    const ids = { id: saleId, saleId, store: 'north', buyerId: 'ann', date: '2030-01-01' };
    for (const { operationId, security, description } of contract.operations) {
      if (security.length > 0) await call(shop.anonymous(), operationId, 'unauthenticated', ids);
      if (description.includes('role')) await call(shop.buyer(), operationId, 'forbidden', ids);
    }
    await call(shop.staff(), 'createProduct', 'invalid_request', { body: { nmae: 'Phone' } });
    await call(shop.staff(), 'createProduct', 'payload_too_large', {
      body: { name: 'x'.repeat(20_000) },
    });

    const buyer = shop.buyer();
    for (let click = 0; click < 20; click++) await call(buyer, 'buy', 'not_found', { saleId });
    await call(buyer, 'buy', 'rate_limited', { saleId });
  });

  test('probes, and answers while Postgres is away', async () => {
    const { id: saleId } = await shop.createSale();
    await call(shop.buyer(), 'buy', 201, { saleId });
    await call(shop.anonymous(), 'checkLive', 200);
    await call(shop.anonymous(), 'checkReady', 200);

    shop.postgres.freeze();
    try {
      await call(shop.buyer(), 'buy', 202, { saleId });
      await call(shop.staff(), 'listSalePurchases', 'unavailable', { saleId });
    } finally {
      shop.postgres.resume();
    }
  });

  test('the tests above saw every route succeed', () => {
    expect(contract.unseen()).toEqual([]);
  });
});

test('a client generated from the document type-checks, and buys a phone', async () => {
  const { id } = await shop.createSale();
  const run = (program, ...args) =>
    promisify(execFile)(process.execPath, [program, ...args], { cwd: shop.folder });
  const bin = (name) => resolve('node_modules/.bin', name);
  const write = (name, text) => writeFileSync(join(shop.folder, name), text);
  write('package.json', '{ "type": "module" }');
  write('openapi.json', JSON.stringify(contract.document));
  write(
    'buy.ts',
    `import { Api, type PurchaseView } from './Api.js';
     const { v1 } = new Api({
       baseUrl: '${shop.replicas[0].url}',
       securityWorker: () => ({ headers: { authorization: 'Bearer ${shop.token({ sub: 'ann' })}' } }),
     });
     const [sale] = (await v1.listSales({ limit: 1 })).data.items;
     const purchase: PurchaseView = (await v1.buy(sale.id)).data;
     console.log(JSON.stringify(purchase));`,
  );

  await run(bin('swagger-typescript-api'), 'generate', '--path', 'openapi.json', '--output', '.');
  await run(bin('tsc'), 'buy.ts', '--strict', '--skipLibCheck', '--module', 'nodenext');
  const { stdout } = await run('buy.js');

  expect(JSON.parse(stdout)).toMatchObject({ saleId: id, buyerId: 'ann', status: 'confirmed' });
}, 180_000);
