import { once } from 'node:events';
import { createServer } from 'node:http';
import { useBrowser } from './support/browser.js';
import { useShop } from './support/index.js';

const sites = [0, 1].map(() => createServer((_, response) => response.end('A storefront')));
const [storefront, stranger] = sites.map((site) => () => `http://127.0.0.1:${site.address().port}`);
beforeAll(() => Promise.all(sites.map((site) => once(site.listen(0, '127.0.0.1'), 'listening'))));
afterAll(() => sites.forEach((site) => site.close()));

// With the trailing slash that a copied address has.
const shop = useShop(() => ({ env: { CORS_ORIGINS: `${storefront()}/`, RATE_LIMIT_BUYER: '2' } }));
const open = useBrowser();

/** What a script on `origin` can see of the answers to its requests. */
async function scriptOn(origin) {
  const { page } = await open(origin);
  return (method, path, token, { body, accept = '*/*' } = {}) =>
    page.evaluate(
      async ([url, options]) => {
        const response = await fetch(url, options);
        return { status: response.status, headers: Object.fromEntries(response.headers) };
      },
      [
        shop.replicas[0].url + path,
        {
          method,
          body,
          headers: { accept, 'content-type': 'application/json', authorization: `Bearer ${token}` },
        },
      ],
    );
}

test('a storefront on another origin buys, and reads the headers of wins and refusals', async () => {
  const { id } = await shop.createSale({ stock: 1 });
  const send = await scriptOn(storefront());
  const buy = (token) => send('POST', `/v1/sales/${id}/purchases`, token);
  const loser = shop.token();

  expect(await buy(shop.token())).toMatchObject({
    status: 201,
    // One left of two: the preflight used none.
    headers: { 'ratelimit-policy': '"buyer";q=2;w=60', ratelimit: expect.stringContaining('r=1') },
  });
  for (const left of ['r=1', 'r=0']) {
    expect(await buy(loser)).toMatchObject({
      status: 409,
      headers: { ratelimit: expect.stringContaining(left) },
    });
  }
  expect(await buy(loser)).toMatchObject({
    status: 429,
    headers: { 'retry-after': expect.stringMatching(/^\d+$/) },
  });
  expect(await buy('nonsense')).toMatchObject({
    status: 401,
    headers: { 'www-authenticate': expect.stringContaining('Bearer') },
  });
});

test("a back office there edits, exports, and reads the cache's status and every error", async () => {
  const { id } = await shop.createSale();
  const send = await scriptOn(storefront());
  const { token } = shop.staff();
  const patch = async (body) => (await send('PATCH', `/v1/sales/${id}`, token, { body })).status;

  expect(await patch('{"paused":true}')).toBe(200);
  expect(await patch('{')).toBe(400);
  expect(await patch(' '.repeat(20_000))).toBe(413);
  expect((await send('DELETE', '/v1/buyers/ann', token)).status).toBe(403);
  expect((await send('GET', '/v1/nowhere', token)).status).toBe(404);
  expect((await send('GET', `/v1/sales/${id}`, token)).headers['cache-status']).toMatch(
    'flash-sale',
  );
  const csv = await send('GET', `/v1/sales/${id}/purchases`, token, { accept: 'text/csv' });
  expect(csv.headers['content-disposition']).toMatch('.csv');
});

test('a page on an origin that is not listed cannot buy', async () => {
  const { id } = await shop.createSale();
  const send = await scriptOn(stranger());
  await expect(send('POST', `/v1/sales/${id}/purchases`, shop.token())).rejects.toThrow(
    'Failed to fetch',
  );
  expect((await shop.staff().get(`/v1/sales/${id}/audit`)).body.remaining).toBe(10);
});

test('a shared cache is told that public answers depend on the origin', async () => {
  expect((await shop.anonymous().get('/v1/sales')).headers.vary).toBe('Origin');
});

test('no origin is allowed by default', async () => {
  await shop.addReplica({ CORS_ORIGINS: undefined });
  const { headers } = await shop
    .anonymous()
    .on(1)
    .get('/v1/sales', undefined, { origin: storefront() });
  expect(headers).not.toHaveProperty('access-control-allow-origin');
});
