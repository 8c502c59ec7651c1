import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVerifier } from 'fast-jwt';
import { freePort } from '../src/cli/local/servers/free-port.js';
import { eventually, useShop } from './support/index.js';
import { Workspace } from './support/workspace.js';

const workspace = new Workspace();
afterAll(() => workspace.remove());

function expectRefusal({ code, stdout, stderr }, expectedCode, cause) {
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([code, stdout]).toEqual([expectedCode, '']);
}

describe('usage', () => {
  test.each(['local', 'serve', 'migrate', 'token', 'audit', 'queues', 'rush'])(
    '%s has help, which needs no settings',
    async (command) => {
      const { code, stdout } = await workspace.cli([command, '--help']);
      expect([code, stdout]).toEqual([0, expect.stringContaining(`Usage: flash-sale ${command}`)]);
    },
  );

  test.each([
    [[], 'Commands:'],
    [['tokn'], 'Did you mean token?'],
    [['token', '--role', 'boss'], 'one of staff, payments, admin'],
    [['token', '--sub', ''], 'must not be empty'],
    [['audit', '42'], 'must be a UUID'],
    [['rush', '--buyers', '1,5'], 'whole number'],
    [['rush', '--stock', '0'], 'whole number from 1'],
    [['rush', '--url', 'ftp://127.0.0.1'], 'http:// or https://'],
  ])('%j is wrong usage', async (args, cause) => {
    expectRefusal(await workspace.cli(args), 2, cause);
  });

  test.each([
    ['token', 'JWT_SECRET'],
    ['migrate', 'DATABASE_URL is not set'],
    ['queues', 'start "flash-sale local"'],
  ])('%s names the settings that it lacks', async (command, cause) => {
    expectRefusal(await workspace.cli([command]), 1, cause);
  });
});

test('demo refuses to run without a secret to sign with', async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = { JWT_JWKS_URL: url, JWT_ISSUER: 'issuer', JWT_AUDIENCE: 'shop' };
  expectRefusal(await workspace.cli(['demo', '--url', url], env), 1, 'needs JWT_SECRET');
});

test('.env may have a BOM and CRLF, and the real environment wins over it', async () => {
  const home = new Workspace();
  const key = 'k'.repeat(32);
  const lines = [
    `\uFEFFJWT_SECRET=${key}`,
    '  # Ours',
    'JWT_ISSUER=file',
    '  ',
    'JWT_AUDIENCE="my shop"',
    '',
  ];
  writeFileSync(join(home.folder, '.env'), lines.join('\r\n'));
  const { stdout } = await home.cli(['token'], { JWT_ISSUER: 'real' });
  await home.remove();
  expect(createVerifier({ key })(stdout.trim())).toMatchObject({ iss: 'real', aud: 'my shop' });
});

describe('on an empty database', () => {
  const shop = useShop({ replicas: 0 });

  test('migrate needs only DATABASE_URL, and applies each migration once', async () => {
    const migrate = () => workspace.cli(['migrate'], { DATABASE_URL: shop.env.DATABASE_URL });
    const runs = await Promise.all([migrate(), migrate()]);
    expect(runs.map(({ code }) => code)).toEqual([0, 0]);
    expect(runs.filter(({ stdout }) => stdout.includes('Applied'))).toHaveLength(1);
    expect(await shop.sql('SELECT * FROM sales')).toEqual([]);
  });

  test('a store that is down is named, without its password', async () => {
    const address = `user:hunter2@127.0.0.1:${await freePort()}`;
    for (const [command, name, url] of [
      ['migrate', 'DATABASE_URL', `postgres://${address}/shop`],
      ['queues', 'REDIS_URL', `redis://${address}`],
    ]) {
      const result = await shop.cli([command], { [name]: url });
      expectRefusal(result, 1, name);
      expect(result.stderr).not.toContain('hunter2');
    }
  });

  test('serve runs a replica until SIGTERM', async () => {
    const { child, output, result } = workspace.start(['serve'], shop.env);
    const url = await eventually(() => /Listening on ([^"]+)/.exec(output.stdout)[1]);
    expect((await fetch(`${url}/health/ready`)).status).toBe(200);
    child.kill('SIGTERM');
    expect((await result).code).toBe(0);
  });
});

describe('beside a replica', () => {
  const shop = useShop();
  const mint = async (...args) => shop.as((await shop.cli(['token', ...args])).stdout.trim());

  test('token mints a buyer, and staff of one store', async () => {
    const staff = await mint('--role', 'staff', '--org', 'acme', '--store', 'north');
    const sale = await shop.createSale({}, staff);
    expect(sale).toMatchObject({ org: 'acme', store: 'north' });

    const buyer = await mint('--sub', 'ada');
    expect((await buyer.buy(sale.id)).body).toMatchObject({ buyerId: 'ada' });
    expect((await buyer.get('/v1/products')).status).toBe(403);
    expectRefusal(await shop.cli(['token', '--role', 'staff']), 1, '--org');
  });

  test('audit agrees with the API, and fails on a missing sale or a difference', async () => {
    const sale = await shop.createSale({ stock: 3 });
    await shop.buyer().buy(sale.id);
    const { code, stdout } = await shop.cli(['audit', sale.id.toUpperCase()]);
    const { body } = await shop.admin().get(`/v1/sales/${sale.id}/audit`);
    expect(body).toMatchObject({ remaining: 2, consistent: true });
    expect([code, JSON.parse(stdout)]).toEqual([0, body]);

    expectRefusal(await shop.cli(['audit', randomUUID()]), 1, 'no such sale');

    await shop.sql(`UPDATE purchases SET buyer_id = 'tampered' WHERE sale_id = $1`, [sale.id]);
    const differing = await shop.cli(['audit', sale.id]);
    expect([differing.code, JSON.parse(differing.stdout).consistent]).toEqual([1, false]);
  });

  test('queues shows a message that was given up, and --retry makes it due', async () => {
    const id = randomUUID();
    await shop.sql(
      `INSERT INTO outbox (id, topic, payload, last_error) VALUES ($1, 'stuck', '{}', 'HTTP 500')`,
      [id],
    );
    const dueAt = async () => (await shop.sql('SELECT due_at FROM outbox WHERE id = $1', [id]))[0];

    expect((await shop.cli(['queues'])).stdout).toMatch(/stuck: 0 waiting.* 1 failed\n.*HTTP 500/);
    expect(await dueAt()).toEqual({ due_at: null });
    expect((await shop.cli(['queues', '--retry'])).stdout).toMatch(/stuck: 1 waiting.* 0 failed/);
    expect(await dueAt()).toEqual({ due_at: expect.any(Date) });
  });
});
