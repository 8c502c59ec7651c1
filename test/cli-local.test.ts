import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { Redis } from 'ioredis';
import nodemailer from 'nodemailer';
import pg from 'pg';
import { livePid } from '../src/cli/local/servers/pid-file.js';
import { childrenOf } from './support/faults.js';
import { eventually, useShop } from './support/index.js';
import { Workspace } from './support/workspace.js';

const STORES = ['postgres', 'redis'];
const get = (url, token) => fetch(url, { headers: { authorization: `Bearer ${token}` } });

/** Gives a function that lists which of the servers that run now are still running. */
function watchServers(workspace) {
  const copy = (store) => workspace.path(`${store}.watched`);
  for (const store of STORES) copyFileSync(workspace.path(store, 'server.pid'), copy(store));
  const running = () => STORES.map((store) => livePid(copy(store))).filter(Boolean);
  expect(running()).toHaveLength(2);
  return running;
}

describe('flash-sale local, on private servers', () => {
  const workspace = new Workspace();
  const settings = () => JSON.parse(workspace.read('running.json')).settings;
  let local;
  beforeAll(async () => {
    local = await workspace.local();
  });
  afterAll(() => workspace.remove());

  const remaining = async () => {
    const { stdout } = await workspace.cli(['audit', local.saleId]);
    return JSON.parse(stdout).remaining;
  };

  test('prints a curl line that buys one of 1,000 phones', async () => {
    expect((await local.buy()).status).toBe(201);
    expect(await remaining()).toBe(999);
  });

  test('prints links that are signed in as a buyer and as staff', async () => {
    expect((await get(`${local.url}/v1/products`, local.buyerToken)).status).toBe(403);
    const products = await (await get(`${local.url}/v1/products`, local.staffToken)).json();
    expect(products.items).toMatchObject([{ sku: 'DEMO-PHONE' }]);
  });

  test('the other commands need no set-up beside it', async () => {
    const { stdout: token } = await workspace.cli(['token', '--role', 'staff']);
    const purchases = await get(`${local.url}/v1/sales/${local.saleId}/purchases`, token.trim());
    expect(purchases.status).toBe(200);
    for (const args of [['migrate'], ['queues'], ['rush', '--buyers', '20', '--stock', '5']]) {
      expect(await workspace.cli(args)).toMatchObject({ code: 0, stderr: '' });
    }
  });

  test('lends nothing to a command that is pointed at another database', async () => {
    const { code, stderr } = await workspace.cli(['queues'], {
      DATABASE_URL: `${settings().DATABASE_URL}_other`,
    });
    expect([code, stderr]).toEqual([1, expect.stringContaining('REDIS_URL is not set')]);
  });

  test('its servers want a password, and its files are private', async () => {
    const [database, redisUrl] = [settings().DATABASE_URL, settings().REDIS_URL].map((url) =>
      Object.assign(new URL(url), { password: 'wrong' }),
    );
    await expect(new pg.Client(database.href).connect()).rejects.toThrow(/password/);
    const redis = new Redis(Number(redisUrl.port), redisUrl.hostname, { lazyConnect: true });
    const refusal = once(redis, 'error');
    await Promise.allSettled([redis.connect()]);
    redis.disconnect();
    expect(String(await refusal)).toMatch(/NOAUTH/);
    for (const file of ['', 'secrets.json', 'running.json', 'redis/redis.conf']) {
      expect(statSync(workspace.path(file)).mode & 0o077).toBe(0);
    }
  });

  test('saves mail as files that can be opened, and says where', async () => {
    const { SMTP_URL, MAIL_FROM, REPORT_RECIPIENTS } = settings();
    await nodemailer.createTransport(SMTP_URL).sendMail({
      from: MAIL_FROM,
      to: REPORT_RECIPIENTS,
      subject: 'Café',
      text: '€199',
      html: '<b>€199</b>',
      attachments: [{ filename: '../../day.csv', content: 'a,b' }],
    });
    const [mail] = readdirSync(workspace.path('mail'));
    expect(workspace.read('mail', mail, 'mail.txt')).toContain('Subject: Café\n\n€199');
    expect(workspace.read('mail', mail, 'mail.html')).toContain('<b>€199</b>');
    expect(readdirSync(workspace.path('mail', mail))).toContainEqual(expect.stringMatching(/csv$/));
    await eventually(() => expect(local.output.stdout).toContain(workspace.path('mail', mail)));
  });

  test('a second one in the same folder is refused, and harms nothing', async () => {
    const second = await workspace.cli(['local'], { PORT: '0' });
    expect(second.code).toBe(1);
    expect(second.stderr).toContain(`already running here, as process ${local.child.pid}`);
    expect(await remaining()).toBe(999);
  });

  test('Ctrl-C stops everything, and the next run has the same sale and key', async () => {
    const { saleId, staffToken } = local;
    const running = watchServers(workspace);
    expect(await local.stop()).toMatchObject({ code: 0, stderr: '' });
    expect(running()).toEqual([]);
    const { stderr } = await workspace.cli(['audit', saleId]);
    expect(stderr).toContain('start "flash-sale local"');

    local = await workspace.local();
    expect(local.saleId).toBe(saleId);
    expect((await get(`${local.url}/v1/products`, staffToken)).status).toBe(200);
    expect(await remaining()).toBe(999);
  });

  test('its servers stop when it is killed; a stale pid file endangers nobody', async () => {
    const running = watchServers(workspace);
    await local.stop('SIGKILL');
    await eventually(() => expect(running()).toEqual([]));

    // As after a reboot, when the recorded ids belong to other programs: here, this test.
    for (const store of STORES)
      writeFileSync(workspace.path(store, 'server.pid'), `${process.pid}\n1`);
    local = await workspace.local();
    expect(await remaining()).toBe(999);
  });

  test('replaces servers that a crash left running, and a demo sale that has ended', async () => {
    const { saleId } = local;
    await fetch(`${local.url}/v1/sales/${saleId}`, {
      method: 'PATCH',
      headers: { authorization: `Bearer ${local.staffToken}`, 'content-type': 'application/json' },
      body: JSON.stringify({ endsAt: new Date() }),
    });
    const running = watchServers(workspace);
    const watchdogs = childrenOf(local.child.pid).filter((pid) => !running().includes(pid));
    for (const pid of watchdogs) process.kill(pid, 'SIGKILL');
    await local.stop('SIGKILL');
    expect(running()).toHaveLength(2);

    local = await workspace.local();
    expect(running()).toEqual([]);
    expect(local.saleId).not.toBe(saleId);
    expect((await local.buy()).status).toBe(201);
  });

  test('stops with the reason when one of its servers dies', async () => {
    const running = watchServers(workspace);
    process.kill(running()[1], 'SIGKILL');
    const { code, stderr } = await local.result;
    expect([code, running()]).toEqual([1, []]);
    expect(stderr).toContain('Redis stopped unexpectedly');
  });
});

describe('flash-sale local, with settings of your own', () => {
  const shop = useShop({ replicas: 0 });
  let workspace;
  beforeEach(() => {
    workspace = new Workspace();
  });
  afterEach(() => workspace.remove());

  test('uses DATABASE_URL and REDIS_URL, seeds nothing and catches no mail', async () => {
    const local = await workspace.local({ ...shop.env, JWT_SECRET: undefined });
    const { stdout: token } = await workspace.cli(['token', '--role', 'staff']);
    const products = await (await get(`${local.url}/v1/products`, token.trim())).json();
    expect(products.items).toEqual([]);
    expect(await shop.sql('SELECT id FROM sales')).toEqual([]);
    expect(existsSync(workspace.path('postgres'))).toBe(false);
    expect(workspace.read('running.json')).not.toContain('SMTP_URL');
  });

  test('names a fault in the settings before it starts anything', async () => {
    const taken = createServer().listen(0, '127.0.0.1');
    await once(taken, 'listening');
    const faults = [
      [{ DATABASE_URL: shop.env.DATABASE_URL }, 'REDIS_URL is not set'],
      [{ SHOP_TIME_ZONE: 'Mars/Olympus' }, 'SHOP_TIME_ZONE must be'],
      [{ PORT: String(taken.address().port) }, 'Set PORT to another'],
    ];
    const results = [];
    for (const [env] of faults) results.push(await workspace.cli(['local'], env));
    taken.close();
    expect(results).toEqual(
      faults.map(([, cause]) => ({ code: 1, stdout: '', stderr: expect.stringContaining(cause) })),
    );
  });
});
