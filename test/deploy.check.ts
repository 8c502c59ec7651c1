// `npm run test:deploy`. Apart from the suite, because it needs haproxy and promtool.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Pool } from 'undici';
import { freePort } from '../src/cli/local/servers/free-port.js';
import { ServerProcess } from '../src/cli/local/servers/server-process.js';
import { fromRoot, generateSettings, readRoot, services } from './support/compose.js';
import { Client, eventually, useShop } from './support/index.js';

const balancers: Balancer[] = [];

// Before the shop's own hook, which removes their folders.
afterAll(async () => {
  for (const started of balancers) {
    await started.http.destroy();
    await started.stop();
  }
});

const shop = useShop({ replicas: 0, separateCache: true });

/** Compose's balancer, with only its addresses changed. */
class Balancer extends ServerProcess {
  protected readonly name = 'HAProxy';
  readonly url: string;
  readonly http: Pool;

  constructor(
    private readonly port: number,
    private readonly env = {},
  ) {
    super(join(shop.folder, `balancer-${port}`));
    this.url = `http://127.0.0.1:${port}`;
    this.http = new Pool(this.url);
  }

  as(token?: string) {
    return new Client(() => this as never, token);
  }

  protected async prepare() {
    const configuration = readRoot('deploy/compose/haproxy.cfg')
      .replace('bind :3000', `bind 127.0.0.1:${this.port}`)
      .replaceAll(/replica-(\d):3000/g, (_, n) => new URL(shop.replicas[n - 1].url).host);
    writeFileSync(join(this.folder, 'haproxy.cfg'), configuration);
    const PATH = `${process.env.PATH}:/usr/sbin`;
    const env = { PATH, ...services.balancer.environment, ...this.env };
    return { program: 'haproxy', args: ['-f', 'haproxy.cfg'], options: { env } };
  }

  protected async isReady() {
    return (await fetch(`${this.url}/health/ready`).catch(() => undefined))?.ok ?? false;
  }
}

let balancer: Balancer;

async function startBalancer(env?: object) {
  const started = new Balancer(await freePort(), env);
  balancers.push(started);
  await started.start();
  return started;
}

beforeAll(async () => {
  const { JWT_SECRET } = generateSettings(shop.folder);
  const { DATABASE_URL, REDIS_URL, CACHE_REDIS_URL } = shop.env;
  shop.env.JWT_SECRET = JWT_SECRET;
  for (const name of ['replica-1', 'replica-2', 'replica-3']) {
    const { environment } = services[name];
    await shop.addReplica({
      ...environment,
      HOST: '127.0.0.1',
      PORT: String(await freePort()),
      METRICS_PORT: String(await freePort()),
      TRUSTED_PROXIES: `${environment.TRUSTED_PROXIES},127.0.0.1`,
      DATABASE_URL,
      REDIS_URL,
      CACHE_REDIS_URL,
    });
  }
  balancer = await startBalancer();
}, 120_000);

/** Keeps sixteen new buyers clicking until `upset` ends, and gives the statuses that they saw. */
async function buyThroughout(upset: () => Promise<void>) {
  const sale = await shop.createSale({ stock: 1_000_000 });
  const statuses: number[] = [];
  const over = new AbortController();
  const crowd = Array.from({ length: 16 }, async () => {
    while (!over.signal.aborted) {
      statuses.push((await balancer.as(shop.token()).buy(sale.id)).status);
    }
  });
  await eventually(() => expect(statuses.length).toBeGreaterThan(50));
  await upset().finally(() => over.abort());
  await Promise.all(crowd);
  await eventually(async () => {
    const { body } = await shop.admin().get(`/v1/sales/${sale.id}/audit`);
    expect(body).toMatchObject({ confirmed: statuses.length, consistent: true });
  });
  return statuses;
}

test('the demo service prints a curl line that buys a phone', async () => {
  const args = services.demo.command.replace('http://balancer:3000', balancer.url).split(' ');
  // As under Compose: the secret is blank in the environment, and comes from the volume.
  const { code, stdout } = await shop.cli(args.slice(1), { JWT_SECRET: '' });
  expect(code).toBe(0);
  const [, path, token] = /POST http:\/\/localhost:3000(\S+) .*Bearer (\S+)'/.exec(stdout) ?? [];
  expect((await balancer.as(token).post(path)).status).toBe(201);
});

test('a rolling restart fails no request', async () => {
  const statuses = await buyThroughout(async () => {
    for (const replica of shop.replicas) {
      await replica.stop();
      await replica.start();
    }
  });
  expect(statuses.filter((status) => status >= 300)).toEqual([]);
}, 180_000);

test("a killed replica's buyers are answered by the others", async () => {
  const statuses = await buyThroughout(async () => {
    await shop.replicas[0].kill();
    await shop.replicas[0].start();
  });
  expect(statuses.filter((status) => status >= 300)).toEqual([]);
});

test('only TLS_PROXY can name the address that a request counts against', async () => {
  const remaining = async (through: Balancer, address: string) => {
    const forwarded = { 'x-forwarded-for': address };
    const { headers } = await through.as().get('/v1/sales', undefined, forwarded);
    return Number(/r=(\d+)/.exec(String(headers.ratelimit))?.[1]);
  };
  await remaining(balancer, '203.0.113.1');
  expect(await remaining(balancer, '203.0.113.2')).toBeLessThan(5999);

  const behindProxy = await startBalancer({ TLS_PROXY: '127.0.0.1' });
  expect(await remaining(behindProxy, '203.0.113.3')).toBe(5999);
  expect(await remaining(behindProxy, '203.0.113.4')).toBe(5999);
  expect(await remaining(behindProxy, '203.0.113.5, 203.0.113.4')).toBe(5998);
});

test('the alert rules pass their tests, and read series that a replica serves', async () => {
  execFileSync('promtool', ['test', 'rules', fromRoot('deploy/prometheus/alerts.test.yml')]);

  const response = await fetch(`http://127.0.0.1:${shop.replicas[1].env.METRICS_PORT}/metrics`);
  const ours = (await response.text()).split('\n').filter((line) => line.includes('flash_sale_'));
  execFileSync('promtool', ['check', 'metrics'], { input: `${ours.join('\n')}\n` });
  const served = ours.map((line) => /^\w*/.exec(line)?.[0]);
  for (const name of readRoot('deploy/prometheus/alerts.yml').match(/flash_sale_\w+/g)) {
    expect(served).toContain(name);
  }
});

test('with no replica left, the balancer answers as the API would', async () => {
  for (const replica of shop.replicas) await replica.kill();
  expect(await balancer.as().get('/v1/sales')).toMatchObject({
    status: 503,
    headers: { 'retry-after': '1', 'content-type': 'application/problem+json' },
    body: { code: 'unavailable' },
  });
});
