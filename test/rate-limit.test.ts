import { atOnce, gist, tally } from './support/answers.js';
import { eventually, useShop } from './support/index.js';
import { win } from './support/sales.js';

const ANONYMOUS_QUOTA = 5;

const shop = useShop({ replicas: 3, env: { RATE_LIMIT_ANONYMOUS: String(ANONYMOUS_QUOTA) } });

const admitted = (answers) => answers.filter(({ status }) => status !== 429);
let soldOut;
beforeAll(async () => {
  soldOut = await shop.createSale({ stock: 0 });
});

test('one buyer over three replicas gets 100 requests through, and no more', async () => {
  const buyer = shop.buyer();
  const answers = await atOnce(300, () => buyer.buy(soldOut.id));
  expect(tally(answers)).toEqual({ '409 sold_out': 100, '429 rate_limited': 200 });
  const remainders = admitted(answers).map(({ headers }) => /r=(\d+)/.exec(headers.ratelimit)[1]);
  expect(new Set(remainders).size).toBe(100);
  expect(gist(await shop.buyer().buy(soldOut.id))).toBe('409 sold_out');
});

test('one quota covers all routes and tokens of a buyer, and a refusal takes no unit', async () => {
  const sale = await shop.createSale({ stock: 1 });
  const paths = ['/v1/me/purchases', `/v1/sales/${sale.id}/purchases/me`, '/v1/products'];
  const answers = await atOnce(100, (n) => shop.as({ sub: 'ann', jti: `${n}` }).get(paths[n % 3]));
  expect(admitted(answers)).toHaveLength(100);

  const { body, headers } = await shop.buyer('ann').buy(sale.id);
  expect(body).toMatchObject({ status: 429, code: 'rate_limited' });
  expect(headers['retry-after']).toMatch(/^[1-9]\d?$/);
  expect(headers.ratelimit).toBe(`"buyer";r=0;t=${Number(headers['retry-after'])}`);
  await win(shop.buyer(), sale.id);
});

test('headers name the policy, and polling costs a buyer none of their quota', async () => {
  const buyer = shop.buyer();
  expect((await buyer.get(`/v1/sales/${soldOut.id}/availability`)).headers).toMatchObject({
    'ratelimit-policy': '"anonymous";q=5;w=60',
    'cache-control': 'public, max-age=1',
  });
  expect((await buyer.get('/v1/me/purchases')).headers).toMatchObject({
    'ratelimit-policy': '"buyer";q=100;w=60',
    ratelimit: '"buyer";r=99;t=60',
    'cache-control': 'no-store',
  });
  const { headers } = await shop.payments().get('/v1/me/purchases');
  expect(headers['ratelimit-policy']).toBe('"staff";q=6000;w=60');
});

describe('anonymous callers', () => {
  const BEHIND_PROXY = 3;
  beforeAll(() => shop.addReplica({ TRUSTED_PROXIES: '127.0.0.1, 10.0.0.0/8' }));
  beforeEach(() => shop.redis.wipe());

  /** How many of twice the quota get through. */
  async function flood(replica, forwardedFor, client = shop.anonymous(), path = '/v1/sales') {
    const send = (n) =>
      client.on(replica).get(path, undefined, { 'x-forwarded-for': forwardedFor(n) });
    return admitted(await atOnce(2 * ANONYMOUS_QUOTA, send)).length;
  }

  test('cannot pick a bucket with X-Forwarded-For, and are never kept from probes', async () => {
    expect(await flood(0, (n) => `203.0.113.${n}`)).toBe(ANONYMOUS_QUOTA);
    expect((await shop.anonymous().on(0).get('/health/ready')).status).toBe(200);
  });

  test('count against their address when they send a bad token', async () => {
    const forged = shop.as('not.a.token');
    expect(await flood(1, () => '', forged, '/v1/me/purchases')).toBe(ANONYMOUS_QUOTA);
  });

  test.each([
    ['what they prepend', (n) => `198.51.100.${n}, 203.0.113.1, 10.1.2.3`],
    ['their port', (n) => `203.0.113.2:${4000 + n}`],
    ['their address within a /64', (n) => `2001:db8:0:1::${n}`],
    ['the spelling of their address', (n) => (n % 2 ? '::ffff:203.0.113.3' : '203.0.113.3')],
    ['text that is no address', (n) => `unknown-${n}`],
  ])('behind a trusted proxy gain nothing by varying %s', async (_, forwardedFor) => {
    expect(await flood(BEHIND_PROXY, forwardedFor)).toBe(ANONYMOUS_QUOTA);
  });

  test.each([
    ['IPv4', (n) => `192.0.2.${n}`],
    ['IPv6', (n) => `2001:db8:1:${n}::1`],
  ])('behind a trusted proxy each have their own bucket, over %s', async (_, forwardedFor) => {
    expect(await flood(BEHIND_PROXY, forwardedFor)).toBe(2 * ANONYMOUS_QUOTA);
  });
});

test('without Redis, buys get 503 and each replica limits reads by itself', async () => {
  const sale = await shop.createSale();
  const [buyer, reader] = [shop.buyer().on(0), shop.buyer().on(0)];
  await shop.redis.stop();
  const refusal = await buyer.buy(sale.id);
  const reads = await atOnce(110, () => reader.get('/v1/me/purchases'));
  await shop.redis.start();

  expect([gist(refusal), refusal.headers['retry-after']]).toEqual(['503 unavailable', '1']);
  expect(tally(reads)).toEqual({ 200: 100, '429 rate_limited': 10 });
  await eventually(() => win(buyer, sale.id));
});

describe('with a window of two seconds', () => {
  const brisk = useShop({ replicas: 3, env: { RATE_LIMIT_WINDOW_SECONDS: '2' } });

  test('no stretch of that length admits over 100, and refusals use no quota', async () => {
    const buyer = brisk.buyer();
    const passed = [];
    const click = async () => {
      const sentAt = Date.now();
      const { status } = await buyer.get('/v1/products');
      if (status !== 429) passed.push({ sentAt, answeredAt: Date.now() });
    };

    // A lone request opens a window, and the rest crowd its far edge, where a fixed one lets 199 by.
    await click();
    await eventually(() => expect(Date.now() - passed[0].sentAt).toBeGreaterThan(1200));
    await eventually(async () => {
      await atOnce(60, click);
      expect(passed.length).toBeGreaterThan(200);
    });

    for (const { sentAt: from } of passed) {
      const within = passed.filter((one) => one.sentAt >= from && one.answeredAt < from + 2000);
      expect(within.length).toBeLessThanOrEqual(100);
    }
  });
});
