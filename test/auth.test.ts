import { createHmac, generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createSigner } from 'fast-jwt';
import { accessRuleOf } from '../src/platform/http/access-rule.js';
import { gist } from './support/answers.js';
import { eventually, useShop } from './support/index.js';
import { win } from './support/sales.js';
import { exportsOf } from './support/sources.js';

const ISSUER = 'https://login.shop.example/';
const STAFF = 'flash-sale:staff';

const shop = useShop({ env: { JWT_ISSUER: ISSUER, JWT_AUDIENCE: 'flash-sale' } });

const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const validClaims = () => ({ sub: 'ann', exp: inSeconds(600), iss: ISSUER, aud: 'flash-sale' });
const ownPurchases = (token, replica = 0) => shop.as(token, replica).get('/v1/me/purchases');

/** Signs what a library would refuse to. */
function hs256(key, header, claims = {}) {
  const text = `${encode({ alg: 'HS256', ...header })}.${encode({ ...validClaims(), ...claims })}`;
  return `${text}.${createHmac('sha256', key).update(text).digest('base64url')}`;
}

test('every route declares who may call it', async () => {
  const routes = [];
  for (const { name, prototype = {} } of await exportsOf('.controller.ts')) {
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (value && Reflect.hasMetadata('method', value)) routes.push([`${name}.${key}`, value]);
    }
  }
  expect(routes.map(([name]) => name)).toContain('BuyingController.buy');
  expect(routes.filter(([, handler]) => !accessRuleOf(handler))).toEqual([]);
});

describe('with a shared secret', () => {
  const signed = (options) => createSigner({ key: shop.env.JWT_SECRET, ...options })(validClaims());
  const signedAsIs = (claims) => hs256(shop.env.JWT_SECRET, {}, claims);

  test.each([
    ['another secret', () => signed({ key: 'x'.repeat(32) }), /signature/],
    ['another algorithm', () => signed({ algorithm: 'HS512' }), /algorithm/],
    ['no signature', () => `${encode({ alg: 'none' })}.${encode(validClaims())}.`, /signature/],
    ['no shape', () => 'undefined', /malformed/],
    ['a header of null', () => `${encode(null)}.${encode(validClaims())}.AAAA`, /header/],
    ['a payload of null', () => `${encode({ alg: 'HS256' })}.${encode(null)}.AAAA`, /payload/],
    ['a past exp', () => shop.token({ ttlSeconds: -5 }), /expired/],
    ['a future nbf', () => shop.token({ nbf: inSeconds(600) }), /active/],
    ['no exp', () => shop.token({ exp: undefined }), /exp/],
    ['an exp of null', () => signedAsIs({ exp: null }), /exp/],
    ['an exp in words', () => signedAsIs({ exp: 'tomorrow' }), /exp/],
    ['no sub', () => shop.token({ sub: undefined }), /sub/],
    ['an empty sub', () => shop.token({ sub: '' }), /sub/],
    ['a NUL in its sub', () => shop.token({ sub: 'a\0' }), /sub/],
    ['another issuer', () => shop.token({ iss: 'https://other.example/' }), /issuer/],
    ['another audience', () => shop.token({ aud: ['billing'] }), /audience/],
    ['two stores', () => shop.token({ roles: STAFF, org: 'acme', store: ['a', 'b'] }), /store/],
  ])('a token with %s gets a 401 that says so', async (_, token, cause) => {
    const { body, headers } = await ownPurchases(token());
    expect(body).toMatchObject({ status: 401, code: 'unauthenticated' });
    expect(body.detail).toMatch(cause);
    expect(headers['www-authenticate']).toBe('Bearer error="invalid_token"');
  });

  test('the scheme must be Bearer, in any case, and public routes ignore it', async () => {
    const send = async (authorization, path = '/v1/me/purchases') =>
      (await shop.anonymous().get(path, undefined, { authorization })).status;
    expect(await send(`bearer  ${shop.token()}`)).toBe(200);
    expect(await send(shop.token())).toBe(401);
    expect(await send('Bearer nonsense', '/v1/sales')).toBe(200);
  });

  test("a new token works at once, though its issuer's clock is a little ahead", async () => {
    const token = shop.token({ iat: inSeconds(5), nbf: inSeconds(5) });
    expect((await ownPurchases(token)).status).toBe(200);
  });

  test('a remembered token stops working when it expires', async () => {
    const exp = inSeconds(3);
    const token = shop.token({ exp });
    expect((await ownPurchases(token)).status).toBe(200);
    await eventually(() => expect(Date.now()).toBeGreaterThan(exp * 1000));
    expect((await ownPurchases(token)).body.detail).toMatch(/expired/);
  });

  test.each([
    [{ roles: `openid ${STAFF}`, org: 42 }, '200'],
    [{ roles: ['staff', 'admin'], org: 'acme' }, '403 forbidden'],
    [{ roles: ['flash-sale:payments', 'flash-sale:admin'], org: 'acme' }, '403 forbidden'],
    [{ roles: [STAFF] }, '403 forbidden'],
  ])('a staff route answers %j with %s', async (claims, expected) => {
    expect(gist(await shop.as(claims).get('/v1/products'))).toBe(expected);
  });
});

describe('tenants', () => {
  let sale, purchase, requests;
  beforeAll(async () => {
    sale = await shop.createSale({ store: 'leiden', holdSeconds: 600 });
    purchase = await win(shop.buyer(), sale.id);
    requests = [
      ['PATCH', `/v1/sales/${sale.id}`, { paused: true }],
      ['POST', `/v1/sales/${sale.id}/stock-adjustments`, { id: randomUUID(), delta: 1 }],
      ['GET', `/v1/sales/${sale.id}/purchases`],
      ['GET', `/v1/sales/${sale.id}/audit`],
      ['POST', `/v1/purchases/${purchase.id}/payment`, { reference: 'pay-1' }],
      ['GET', `/v1/purchases/${purchase.id}`],
      ['POST', `/v1/purchases/${purchase.id}/cancellation`],
    ];
  });

  test.each([
    ['nobody', () => shop.anonymous(), '401 401 401 401 401 401 401'],
    ['another buyer', () => shop.as({ org: 'acme' }), '403 403 403 403 403 404 404'],
    ["a rival's staff", () => shop.staff({ org: 'rival' }), '404 404 404 404 404 404 404'],
    ["a rival's payments", () => shop.payments({ org: 'rival' }), '403 403 403 403 404 404 404'],
    ["another store's staff", () => shop.staff({ store: 'delft' }), '404 404 404 404 404 404 404'],
    ['an admin', () => shop.admin(), '403 403 403 200 403 404 404'],
    ['its payments', () => shop.payments(), '403 403 403 403 200 200 200'],
    ["its store's staff", () => shop.staff({ store: 'leiden' }), '200 200 200 200 200 200 200'],
  ])("a store's sale and purchase, as reached by %s", async (_, caller, expected) => {
    const statuses = [];
    for (const request of requests) statuses.push((await caller().request(...request)).status);
    expect(statuses.join(' ')).toBe(expected);
  });

  test("lists hold only the caller's own", async () => {
    const [rival, delft] = [shop.staff({ org: 'rival' }), shop.staff({ store: 'delft' })];
    const ids = async (staff, path) => (await staff.get(path)).body.items.map(({ id }) => id);
    const own = await shop.createSale({ published: false }, delft);
    expect(await ids(shop.staff(), '/v1/staff/sales')).toEqual([own.id, sale.id]);
    expect(await ids(shop.staff(), '/v1/staff/stores/leiden/sales')).toEqual([sale.id]);
    expect(await ids(delft, '/v1/staff/sales')).toEqual([own.id]);
    expect((await delft.get('/v1/staff/stores/leiden/sales')).status).toBe(404);
    for (const path of ['/v1/products', '/v1/staff/sales', '/v1/staff/stores/leiden/sales']) {
      expect(await ids(rival, path)).toEqual([]);
    }
  });

  test('nobody sells or edits what is not theirs', async () => {
    const [rival, delft] = [shop.staff({ org: 'rival' }), shop.staff({ store: 'delft' })];
    const product = `/v1/products/${sale.productId}`;
    expect((await rival.get(product)).status).toBe(404);
    expect((await rival.patch(product, { name: 'Junk' })).status).toBe(404);
    expect((await delft.patch(product, { name: 'Junk' })).status).toBe(403);
    await expect(shop.createSale({ productId: sale.productId }, rival)).rejects.toThrow('404');
    await expect(shop.createSale({ store: 'leiden' }, delft)).rejects.toThrow('403');
  });
});

describe("with an issuer's JWKS", () => {
  function newKey(kid, algorithm = 'RS256') {
    const { publicKey, privateKey } =
      algorithm === 'RS256'
        ? generateKeyPairSync('rsa', { modulusLength: 2048 })
        : generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const key = privateKey.export({ type: 'pkcs8', format: 'pem' });
    return {
      jwk: { ...publicKey.export({ format: 'jwk' }), kid, alg: algorithm, use: 'sig' },
      pem: publicKey.export({ type: 'spki', format: 'pem' }),
      sign: (claims = {}) => createSigner({ key, kid, algorithm })({ ...validClaims(), ...claims }),
    };
  }

  const key = newKey('first');
  let published = [key];
  const issuer = createServer((_, response) => {
    response.statusCode = published.length > 0 ? 200 : 503;
    response.end(JSON.stringify({ keys: published.map(({ jwk }) => jwk) }));
  });
  const serveWith = (settings) =>
    shop.addReplica({
      JWT_SECRET: undefined,
      JWT_JWKS_URL: `http://127.0.0.1:${issuer.address().port}/jwks.json`,
      ...settings,
    });
  beforeAll(() => once(issuer.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => issuer.close().closeAllConnections());

  test.each([
    [
      'Keycloak',
      { JWT_ROLES_CLAIM: '/realm_access/roles' },
      {
        aud: ['flash-sale', 'account'],
        realm_access: { roles: ['offline_access', STAFF] },
        org: ['acme'],
      },
    ],
    [
      'Auth0',
      { JWT_ROLES_CLAIM: '/https:~1~1shop.example~1roles', JWT_DEFAULT_ORG: 'acme' },
      { sub: 'google-oauth2|1084', 'https://shop.example/roles': [STAFF] },
    ],
    [
      'Cognito',
      {
        JWT_ROLES_CLAIM: '/cognito:groups',
        JWT_AUDIENCE_CLAIM: '/client_id',
        JWT_ORG_CLAIM: '/custom:org',
      },
      { aud: undefined, client_id: 'flash-sale', 'cognito:groups': [STAFF], 'custom:org': 'acme' },
    ],
  ])('a token shaped as %s issues it runs a sale', async (_, settings, claims) => {
    await serveWith(settings);
    const staff = shop.as(key.sign(claims), shop.replicas.length - 1);
    expect((await shop.createSale({}, staff)).org).toBe('acme');
  });

  test('neither a public key nor the old secret signs a token', async () => {
    for (const token of [hs256(key.pem, { kid: 'first' }), shop.token()]) {
      expect((await ownPurchases(token, 1)).body.detail).toMatch(/algorithm/);
    }
    expect((await ownPurchases(newKey('first').sign(), 1)).body.detail).toMatch(/signature/);
  });

  test.each([[null], [{ alg: 'RS256', kid: {} }], [{ alg: 'ES256', kid: 'first' }]])(
    'a token with the header %j gets 401',
    async (header) => {
      const token = `${encode(header)}.${encode(validClaims())}.AAAA`;
      expect(gist(await ownPurchases(token, 1))).toBe('401 unauthenticated');
    },
  );

  test('a rotation needs no restart, and an outage of the issuer locks nobody out', async () => {
    const next = newKey('second', 'ES256');
    expect((await ownPurchases(next.sign(), 1)).status).toBe(401);
    published = [next];
    await eventually(async () => expect((await ownPurchases(next.sign(), 1)).status).toBe(200));
    expect((await ownPurchases(key.sign({ sub: 'bob' }), 1)).status).toBe(401);

    published = [];
    const unknown = newKey('third', 'ES256').sign();
    await eventually(async () => expect((await ownPurchases(unknown, 1)).status).toBe(503));
    expect((await ownPurchases(next.sign({ sub: 'cas' }), 1)).status).toBe(200);
  });
});
