import { randomUUID } from 'node:crypto';
import { DataSource } from 'typeorm';
import { freePort } from '../src/cli/local/servers/free-port.js';
import { loadConfig } from '../src/platform/config/load-config.js';
import { dataSourceOptions } from '../src/platform/database/data-source.js';
import { migrations } from '../src/platform/database/migrations/index.js';
import { eventually, useShop } from './support/index.js';
import { expectSettled, whileHolding, win } from './support/sales.js';

const MIGRATIONS_OF_THE_FIRST_RELEASE = 2;

// Nothing listens for the webhooks, so they are stored data too.
const shop = useShop(async () => ({
  env: {
    WEBHOOK_URL: `http://127.0.0.1:${await freePort()}`,
    WEBHOOK_SECRET: `whsec_${Buffer.from(randomUUID()).toString('base64')}`,
  },
}));

async function returnToTheFirstSchema() {
  const dataSource = await new DataSource(dataSourceOptions(loadConfig(shop.env))).initialize();
  for (let n = migrations.length; n > MIGRATIONS_OF_THE_FIRST_RELEASE; n--) {
    await dataSource.undoLastMigration();
  }
  await dataSource.destroy();
}

test('a replica migrates the first schema, and its purchases and webhooks are all there', async () => {
  const sale = await shop.createSale({ stock: 2 });
  const buyer = shop.buyer();
  const purchase = await win(buyer, sale.id);
  const [replica] = shop.replicas;
  await replica.stop();
  await returnToTheFirstSchema();

  await replica.start();
  expect(await shop.sql('TABLE migrations')).toHaveLength(migrations.length);
  expect((await buyer.buy(sale.id)).body).toEqual(purchase);
  await expectSettled(shop, sale.id, { confirmed: 1, remaining: 1 });
  const webhooks = await shop.sql(`SELECT payload FROM outbox WHERE topic = 'webhook'`);
  expect(webhooks).toMatchObject([{ payload: { type: 'purchase.confirmed', data: purchase } }]);
});

test('buyers win while an index is built, and a build that was cut short is done again', async () => {
  const sale = await shop.createSale();
  await returnToTheFirstSchema();
  const backendAt = (statement) =>
    eventually(async () => {
      const backends = await shop.sql(
        `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND query ~ $1`,
        [statement],
      );
      expect(backends).toHaveLength(1);
      return backends[0].pid;
    });

  // A build waits for this writer, as it would for a large backlog.
  const [retry] = await whileHolding(shop, 'LOCK outbox IN ROW EXCLUSIVE MODE', async () => {
    const first = shop.cli(['migrate']);
    const builder = await backendAt('CREATE INDEX');
    await win(shop.buyer(), sale.id);
    const second = shop.cli(['migrate']);
    await backendAt('advisory_lock');
    await shop.sql('SELECT pg_cancel_backend($1)', [builder]);
    expect((await first).code).toBe(1);
    return [second];
  });

  expect(await retry).toMatchObject({ code: 0, stdout: expect.stringContaining('Applied') });
  expect(
    await shop.sql(
      `SELECT indisvalid FROM pg_index WHERE indexrelid = 'outbox_webhooks_by_buyer'::regclass`,
    ),
  ).toEqual([{ indisvalid: true }]);
});
