import { spawnSync } from 'node:child_process';
import { DataSource } from 'typeorm';
import { freePort } from '../src/cli/local/servers/free-port.js';
import { loadConfig } from '../src/platform/config/load-config.js';
import { dataSourceOptions } from '../src/platform/database/data-source.js';
import { gist } from './support/answers.js';
import { built } from './support/build.js';
import { eventually, useShop } from './support/index.js';
import { audit, whileLocked, win } from './support/sales.js';
import { exportsOf } from './support/sources.js';

const shop = useShop({ env: { LOG_LEVEL: 'debug', DRAIN_SECONDS: '1' } });

test('the entities describe exactly the tables that the migrations make', async () => {
  const entities = (await exportsOf('.entity.ts')).filter((value) => typeof value === 'function');
  const dataSource = new DataSource({ ...dataSourceOptions(loadConfig(shop.env)), entities });
  await dataSource.initialize();
  const { upQueries } = await dataSource.driver.createSchemaBuilder().log();
  await dataSource.destroy();
  expect(upQueries.map(({ query }) => query)).toEqual([]);

  const tables = await shop.sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
  const described = [...dataSource.entityMetadatas.map(({ tableName }) => tableName), 'migrations'];
  expect(new Set(tables.map(({ tablename }) => tablename))).toEqual(new Set(described));
});

describe('a replica that cannot start', () => {
  function failureWith(settings) {
    const options = { env: { ...shop.env, ...settings }, timeout: 50_000 };
    const { status, stdout, stderr } = spawnSync(process.execPath, [built('main.js')], options);
    expect(status).toBe(1);
    expect(String(stderr)).not.toMatch(/^\s+at /m);
    expect(`${String(stdout)}${String(stderr)}`).not.toContain('hunter2');
    return String(stderr);
  }

  test('names every bad setting at once, and repeats no value', () => {
    const settings = {
      PORT: 'eighty',
      DATABASE_URL: '',
      REDIS_URL: 'http://:hunter2@127.0.0.1',
      JWT_SECRET: 'hunter2',
      JWT_ROLES_CLAIM: 'roles',
      TRUSTED_PROXIES: 'true',
      RATE_LIMIT_BUYER: '0',
      SHOP_TIME_ZONE: 'Amsterdam',
      WEBHOOK_SECRET: 'hunter2',
    };
    const named = failureWith(settings).match(/(?<=^ {2}- )\w+/gm);
    expect(new Set(named)).toEqual(new Set(Object.keys(settings)));
  });

  test('names a Redis that it cannot reach, though its password has a bare %', async () => {
    const REDIS_URL = `redis://:hunter2%@127.0.0.1:${await freePort()}`;
    expect(failureWith({ REDIS_URL, REDIS_MODE: 'standalone' })).toMatch(/REDIS_URL.*ECONNREFUSED/);
  });

  test('names a port that is taken', () => {
    expect(failureWith({ PORT: shop.replicas[0].env.PORT })).toMatch(/PORT.*EADDRINUSE/);
  });

  test.each([
    [{ JWT_SECRET: undefined }, 'JWT_SECRET, JWT_SECRET_FILE or JWT_JWKS_URL must be set'],
    [{ JWT_SECRET: '', JWT_SECRET_FILE: 'missing.txt' }, 'JWT_SECRET_FILE cannot be read'],
    [{ JWT_SECRET: '', JWT_JWKS_URL: 'https://login.example/' }, 'JWT_AUDIENCE is required'],
    [{ WEBHOOK_URL: 'https://shop.example/hook' }, 'WEBHOOK_SECRET is required'],
  ])('is refused %j', (settings, cause) => {
    expect(() => loadConfig({ ...shop.env, ...settings })).toThrow(cause);
  });
});

test('a request that gives up on a lock leaves nothing waiting in Postgres', async () => {
  const sale = await shop.createSale();
  const waiters = () =>
    shop.sql(`SELECT pid FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock'`);
  await whileLocked(shop, sale.id, async () => {
    const edit = await shop.staff().patch(`/v1/sales/${sale.id}`, { paused: true });
    expect(gist(edit)).toBe('503 unavailable');
    await eventually(async () => expect(await waiters()).toEqual([]), 5000);
  });
  await win(shop.buyer(), sale.id);
});

test('the log is JSON, and holds no token or email even when a write fails', async () => {
  const sale = await shop.createSale();
  const buyer = shop.as({ email: 'ann@example.com' });
  // Postgres quotes the whole failing row in its error.
  await shop.sql('ALTER TABLE purchases ADD CONSTRAINT no_emails CHECK (email IS NULL)');
  expect(gist(await buyer.buy(sale.id))).toBe('202 pending');
  await shop.sql('ALTER TABLE purchases DROP CONSTRAINT no_emails');
  await win(buyer, sale.id);
  await shop.as(`${buyer.token}x`).get(`/v1/me/purchases?access_token=${buyer.token}`);

  const { logs } = shop.replicas[0];
  const lines = logs.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).message).join()).toContain('no_emails');
  for (const secret of ['ann@', ...buyer.token.split('.')]) expect(logs).not.toContain(secret);
});

test('on SIGTERM, even repeated, it stops being ready, answers the winner who is waiting, and exits 0', async () => {
  const sale = await shop.createSale();
  const [probe, buyer] = [shop.anonymous().on(0), shop.buyer().on(0)];
  const [buying, stopping] = await whileLocked(shop, sale.id, async () => {
    const buy = buyer.buy(sale.id);
    await eventually(async () => expect((await audit(shop, sale.id)).pending).toBe(1));
    const stop = shop.replicas[0].stop();
    await eventually(async () => expect((await probe.get('/health/ready')).status).toBe(503));
    process.kill(shop.replicas[0].pid, 'SIGTERM');
    expect(await probe.get('/health/live')).toMatchObject({
      status: 200,
      headers: { connection: 'close' },
    });
    return [buy, stop];
  });
  const { body } = await buying;
  expect(await stopping).toBe(0);
  const stored = await shop.sql('SELECT id, status FROM purchases WHERE sale_id = $1', [sale.id]);
  expect(stored).toEqual([{ id: body.id, status: 'confirmed' }]);
});
