import { randomUUID } from 'node:crypto';
import { atOnce, fromNow, gist } from './support/answers.js';
import { useShop } from './support/index.js';
import { expectSettled, insertPurchases, win } from './support/sales.js';

const shop = useShop();

const idsOf = (items) => items.map(({ id }) => id);

async function pagesOf(client, path) {
  const pages = [];
  for (let query = ''; ;) {
    const { items, nextCursor } = (await client.get(path + query)).body;
    pages.push(items);
    if (nextCursor === null) return pages;
    query = `&cursor=${nextCursor}`;
  }
}

describe('the catalog', () => {
  test('a product is created, edited in part, and shown in its sales', async () => {
    const staff = shop.staff();
    const fields = { name: `Zoë's "<b>" 📱`, sku: '007', description: 'Line one\nLine two' };
    const { status, body: product } = await staff.post('/v1/products', fields);
    expect([status, product]).toEqual([201, { id: expect.any(String), ...fields }]);
    const sale = await shop.createSale({ productId: product.id });

    const path = `/v1/products/${product.id}`;
    expect((await staff.patch(path, {})).body).toEqual(product);
    const edited = { ...product, sku: '008', description: null };
    expect((await staff.patch(path, { sku: ' 008 ', description: null })).body).toEqual(edited);
    expect((await staff.get(path)).body).toEqual(edited);
    expect((await shop.anonymous().get(`/v1/sales/${sale.id}`)).body.product).toEqual(edited);
  });

  test('a sale takes times at any offset, and gives them in UTC', async () => {
    const sale = await shop.createSale({
      startsAt: '2100-06-01T12:00:00+02:00',
      endsAt: '2100-06-01 12:00:00.123456z',
      currency: 'jpy',
      priceMinor: 1e12,
    });
    expect(sale).toMatchObject({
      startsAt: '2100-06-01T10:00:00.000Z',
      endsAt: '2100-06-01T12:00:00.123Z',
      currency: 'JPY',
      priceMinor: 1e12,
      published: true,
      paused: false,
    });
    expect((await shop.anonymous().get(`/v1/sales/${sale.id}`)).body).toEqual(sale);
  });

  test('the public list is filtered by merchant and end, and hides the unpublished', async () => {
    const staff = shop.staff({ org: 'a & b' });
    const soon = await shop.createSale({}, staff);
    const later = await shop.createSale({ endsAt: '2100-01-01T00:00:00Z' }, staff);
    const hidden = await shop.createSale({ published: false }, staff);
    const list = async (query) =>
      idsOf((await shop.anonymous().get(`/v1/sales?org=a+%26+b${query}`)).body.items);
    expect(await list('')).toEqual([later.id, soon.id]);
    expect(await list('&endsAfter=2099-01-01T00:00:00+01:00')).toEqual([later.id]);
    expect(gist(await staff.get(`/v1/sales/${hidden.id}`))).toBe('404 not_found');
  });

  test('pages neither skip nor repeat when something is added between them', async () => {
    const staff = shop.staff({ org: 'pager' });
    const sales = await atOnce(4, () => shop.createSale({}, staff));
    for (const path of ['/v1/products?', '/v1/staff/sales?', '/v1/sales?org=pager&']) {
      const pages = await pagesOf(staff, `${path}limit=2`);
      expect(pages.map(({ length }) => length)).toEqual([2, 2]);
      expect(pages.flat()).toEqual((await staff.get(path)).body.items);
    }
    const first = (await staff.get('/v1/staff/sales?limit=3')).body;
    await shop.createSale({}, staff);
    const rest = (await staff.get(`/v1/staff/sales?cursor=${first.nextCursor}`)).body;
    expect(idsOf([...first.items, ...rest.items]).sort()).toEqual(idsOf(sales).sort());
  });
});

describe("a sale's purchases", () => {
  const download = (sale, query = '') =>
    shop.staff().get(`/v1/sales/${sale.id}/purchases${query}`, undefined, { accept: 'text/csv' });

  test('come oldest first, in pages or all in one CSV, and can be filtered', async () => {
    const sale = await shop.createSale({ stock: 2100 });
    await insertPurchases(shop, sale.id, 2100);
    const path = `/v1/sales/${sale.id}/purchases`;
    const { items } = (await shop.staff().get(path)).body;
    expect(items).toHaveLength(50);
    const { body: cancelled } = await shop
      .staff()
      .post(`/v1/purchases/${items[7].id}/cancellation`);

    const all = (await pagesOf(shop.staff(), `${path}?limit=500`)).flat();
    expect(all.map(({ buyerId }) => buyerId)).toEqual(
      Array.from({ length: 2100 }, (_, n) => `buyer-${n + 1}`),
    );
    expect((await shop.staff().get(`${path}?status=cancelled`)).body.items).toEqual([cancelled]);

    const exported = async (query?) => (await download(sale, query)).text.match(/(?<=\n)[^,]+/g);
    expect(await exported()).toEqual(idsOf(all));
    expect(await exported('?status=cancelled')).toEqual([cancelled.id]);
  });

  test('open in a spreadsheet as UTF-8, where text stays text', async () => {
    const sale = await shop.createSale();
    const header = (await download(sale)).text;
    expect(header).toMatch(/^\uFEFFid,saleId,buyerId,.*,version\r\n$/);

    const cells = {
      '=1+1': `'=1+1`,
      '@SUM(A1)': `'@SUM(A1)`,
      'a;=1+1': '"a;=1+1"',
      'Zoë, "Z"\nJansen': '"Zoë, ""Z""\nJansen"',
    };
    for (const id of Object.keys(cells)) await win(shop.buyer(id), sale.id);
    const { text, headers } = await download(sale);
    expect(headers['content-type']).toBe('text/csv; charset=utf-8');
    expect(headers['content-disposition']).toBe(`attachment; filename="purchases-${sale.id}.csv"`);
    for (const cell of Object.values(cells)) expect(text).toContain(`,${cell},acme,`);
    expect(text).toMatch(/,confirmed,19900,EUR,\d{4}-[^,]+Z,,,,,1\r\n$/);
  });
});

describe('bad input', () => {
  let sale;
  beforeAll(async () => {
    sale = await shop.createSale();
  });

  function expectInvalid({ body }, field, cause) {
    expect(body).toMatchObject({ status: 400, code: 'invalid_request' });
    expect(body.errors).toEqual([{ field, message: expect.stringContaining(cause) }]);
  }

  test.each([
    ['stock', undefined, 'required'],
    ['stock', -1, 'whole number'],
    ['stock', 1_000_001, 'whole number'],
    ['stock', '10', 'without quotes'],
    ['stock', [10], 'single value'],
    ['priceMinor', 199.99, 'whole number'],
    ['priceMinor', null, 'whole number'],
    ['currency', '€', 'ISO 4217'],
    ['productId', 7, 'UUID'],
    ['startsAt', '2030-06-01T12:00:00', 'offset'],
    ['startsAt', '2030-06-01 12:00', 'offset'],
    ['startsAt', '2030-02-30T12:00:00Z', 'RFC 3339'],
    ['startsAt', 1_900_000_000, 'RFC 3339'],
    ['endsAt', '2020-01-01T00:00:00Z', 'after startsAt'],
    ['holdSeconds', 0, 'whole number'],
    ['published', 'false', 'true or false'],
    ['store', 'a\0b', 'NUL'],
    ['holdSecond', 60, 'not a known field'],
    ['toString', 1, 'not a known field'],
  ])('a new sale whose %s is %j', async (field, value, cause) => {
    const { productId, stock, priceMinor, currency, startsAt, endsAt } = sale;
    const fields = { productId, stock, priceMinor, currency, startsAt, endsAt, [field]: value };
    expectInvalid(await shop.staff().post('/v1/sales', fields), field, cause);
  });

  test.each([
    ['stock', 99, 'not a known field', 'stock'],
    ['paused', null, 'true or false', 'paused'],
    ['startsAt', fromNow(86_400), 'after startsAt', 'endsAt'],
  ])('an edit that sets %s changes nothing', async (name, value, cause, field) => {
    const path = `/v1/sales/${sale.id}`;
    expectInvalid(await shop.staff().patch(path, { priceMinor: 1, [name]: value }), field, cause);
    expect((await shop.staff().patch(path, {})).body).toEqual(sale);
  });

  test.each([
    ['/v1/sales/42', 'id', 'UUID'],
    ['/v1/sales/%00/availability', 'saleId', 'UUID'],
    ['/v1/sales/%E0%A4%A', 'url', 'valid url'],
    ['/v1/sales?cursor=nonsense', 'cursor', 'nextCursor'],
    [`/v1/sales?cursor=${btoa(`after:${'9'.repeat(30)}`)}`, 'cursor', 'nextCursor'],
    ['/v1/sales?limit=501', 'limit', '1 to 500'],
    ['/v1/sales?limit=1&limit=2', 'limit', 'single value'],
    ['/v1/sales?org=%00', 'org', 'NUL'],
    ['/v1/sales?page=2', 'page', 'not a known field'],
    [`/v1/sales/${randomUUID()}/purchases?status=won`, 'status', 'confirmed'],
  ])('GET %s', async (path, field, cause) => {
    expectInvalid(await shop.staff().get(path), field, cause);
  });

  test.each([
    ['a quantity', '{"quantity":2}', 'quantity', 'not a known field'],
    ['a list', '[]', 'body', 'empty or {}'],
    ['half an object', '{"a":', 'body', 'JSON'],
    ['a form', 'quantity=1', 'body', 'JSON'],
    ['a prototype', '{"__proto__":{}}', 'body', 'prototype'],
    ['UTF-16', Buffer.from('\uFEFF{}', 'utf16le'), 'body', 'UTF-8'],
  ])('a buy whose body is %s takes no unit', async (_, body, field, cause) => {
    expectInvalid(await shop.buyer().post(`/v1/sales/${sale.id}/purchases`, body), field, cause);
    await expectSettled(shop, sale.id, { remaining: 10 });
  });

  test('too large a body, and an unknown route, are problems too', async () => {
    const large = await shop.staff().post('/v1/products', { name: 'x'.repeat(20_000) });
    expect(gist(large)).toBe('413 payload_too_large');
    expect(gist(await shop.staff().delete(`/v1/sales/${sale.id}`))).toBe('404 not_found');
  });
});

describe('input as real clients send it', () => {
  test.each([
    ['', 'application/json'],
    ['', 'application/x-www-form-urlencoded'],
    ['', ''],
    ['null', 'application/json'],
    ['{}', 'text/plain;charset=UTF-8'],
    ['\uFEFF{ }\r\n', 'application/json; charset=utf-8'],
  ])('a buy with the body %j as %j wins', async (body, type) => {
    const path = `/v1/sales/${(await shop.createSale()).id}/purchases`;
    expect(gist(await shop.buyer().post(path, body, { 'content-type': type }))).toBe(
      '201 confirmed',
    );
  });

  test.each(['2020-06-01T12:00:00+0200', '2020-06-01T12:00+02:00', '2020-06-01 12:00:00+02'])(
    'a sale may start at %s',
    async (startsAt) => {
      expect((await shop.createSale({ startsAt })).startsAt).toBe('2020-06-01T10:00:00.000Z');
    },
  );

  test('a payment may leave its amount out as null, but a condition may not', async () => {
    const path = `/v1/purchases/${(await win(shop.buyer(), (await shop.createSale()).id)).id}`;
    const payment = { reference: 'pay-1', amountMinor: null, currency: null };
    expect(gist(await shop.payments().post(`${path}/payment`, payment))).toBe('200 confirmed');
    const refund = await shop.payments().post(`${path}/cancellation`, { reference: null });
    expect(gist(refund)).toBe('400 invalid_request');
  });

  test('a first page may be asked for with an empty cursor', async () => {
    const { body } = await shop.staff().get('/v1/products?limit=1');
    expect((await shop.staff().get('/v1/products?limit=1&cursor=')).body).toEqual(body);
  });

  test('the longest description fits in a body when every character is escaped', async () => {
    const escaped = (length) => '\\u00e9'.repeat(length);
    const body = `{"name":"${escaped(255)}","sku":"${escaped(255)}","description":"${escaped(2000)}"}`;
    expect((await shop.staff().post('/v1/products', body)).status).toBe(201);
  });
});
