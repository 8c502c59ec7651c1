import { readFileSync } from 'node:fs';
import { useBrowser } from './support/browser.js';
import { daysAgo, sellAt } from './support/history.js';
import { eventually, useShop } from './support/index.js';

const BUYER_QUOTA = 8;
const shop = useShop({ env: { RATE_LIMIT_BUYER: String(BUYER_QUOTA) }, ownPostgres: true });
const open = useBrowser();
const origin = () => shop.replicas[0].url;
const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
const shows = (locator, text) =>
  eventually(async () => expect(await locator.innerText()).toMatch(text), 30_000);
const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

let tabs = [];
async function visit(client, options) {
  tabs.push(await open(`${origin()}/${client ? `#token=${client.token}` : ''}`, options));
  return tabs.at(-1);
}

async function saleOf(name, terms, staff = shop.staff()) {
  const { body } = await staff.post('/v1/products', { name, sku: name, description: name });
  return shop.createSale({ productId: body.id, ...terms }, staff);
}

async function cardOf(page, name) {
  const card = page.getByRole('article').filter({ hasText: name });
  await card.scrollIntoViewIfNeeded();
  return card;
}

afterEach(() => {
  const urls = tabs.flatMap(({ requests }) => requests.map((request) => request.url()));
  const faults = tabs.flatMap((tab) => tab.faults);
  tabs = [];
  expect(urls.filter((url) => !url.startsWith(origin()) && !/^(data|blob):/.test(url))).toEqual([]);
  expect(faults).toEqual([]);
});

describe('a buyer', () => {
  test('arrives signed in, watches the stock fall at no cost to their quota, and wins', async () => {
    const sale = await saleOf('Aurora', { stock: 2 });
    const buyer = shop.buyer('zoë');
    const { page, requests } = await visit(buyer);
    const card = await cardOf(page, 'Aurora');
    await shows(page.locator('header'), 'zoë');
    expect(page.url()).toBe(`${origin()}/`);
    await shows(card, '2 of 2 left');

    const signed = () => requests.filter((request) => request.headers().authorization).length;
    const before = signed();
    await shop.buyer().buy(sale.id);
    await shows(card, '1 of 2 left');
    expect(signed()).toBe(before);
    expect(await page.locator('#staff').isVisible()).toBe(false);

    await press(card, 'Buy');
    await shows(card, "It's yours, for €199.00.");
    expect((await buyer.get(`/v1/sales/${sale.id}/purchases/me`)).body.status).toBe('confirmed');
    await page.reload();
    await shows(card, "It's yours");
  });

  test("sees a countdown on the server's clock, and each refusal in words", async () => {
    const { id } = await saleOf('Comet', { stock: 0, startsAt: inMinutes(30) });
    const buyer = shop.buyer();
    const { page } = await visit(buyer, { before: (tab) => tab.clock.setFixedTime('2041-01-01') });
    const card = await cardOf(page, 'Comet');
    await shows(card, /Starts in 00:29:\d\d/);

    for (const [patch, words] of [
      [{}, 'Not open yet'],
      [{ startsAt: inMinutes(-1) }, 'Sold out. You did not get one.'],
      [{ paused: true }, 'The sale is paused'],
      [{ endsAt: inMinutes(0) }, 'The sale has ended'],
    ]) {
      await shop.staff().patch(`/v1/sales/${id}`, patch);
      await press(card, 'Buy');
      await shows(card, words);
    }
    for (let click = 0; click < BUYER_QUOTA; click++) await buyer.buy(id);
    await press(card, 'Buy');
    await shows(card, /Too many clicks. Try again in \d+ s/);
  });

  test('is promised nothing until Postgres has it, and then sees how long the hold lasts', async () => {
    await saleOf('Drift', { holdSeconds: 600 });
    const { page } = await visit(shop.buyer());
    const card = await cardOf(page, 'Drift');
    await shows(card, '10 of 10 left');
    shop.postgres.freeze();
    try {
      await press(card, 'Buy');
      await shows(card, 'not yours yet');
    } finally {
      shop.postgres.resume();
    }
    await eventually(async () =>
      expect(await shop.sql(`SELECT 1 FROM purchases WHERE sku = 'Drift'`)).toHaveLength(1),
    );
    await press(card, 'Check again');
    await shows(card, /Reserved for you. Pay €199.00 within 00:(09|10):\d\d/);
  });

  test('signs in by pasting, and is told what is wrong with a token', async () => {
    const { page } = await visit();
    const signIn = async (text) => {
      await page.getByLabel('Token').fill(text);
      await press(page, 'Sign in');
    };
    await signIn('hunter2');
    await shows(page.locator('#session-notice'), 'not a token');
    await signIn(shop.token({ ttlSeconds: -3600 }));
    await shows(page.locator('#session-notice'), /expired/);
    await signIn(` Bearer ${shop.token({ sub: 'ann' })} `);
    await shows(page.locator('header'), 'ann');
    await press(page, 'Sign out');
    await page.getByLabel('Token').waitFor();
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  test("sees names as text and amounts in their currency, within a phone's width", async () => {
    const markup = `<img src=x onerror=alert(1)>${'W'.repeat(80)}`;
    const prices = { JPY: '¥19,900', KWD: /KWD\s19\.900/, IDR: /IDR\s199\.00/ };
    for (const currency of Object.keys(prices)) await saleOf(markup + currency, { currency });
    const { page } = await visit(shop.staff(), { viewport: { width: 360, height: 740 } });

    for (const [currency, price] of Object.entries(prices)) {
      await shows((await cardOf(page, markup + currency)).locator('.price'), price);
    }
    await shows(page.locator('#console'), '10 left');
    expect(await page.locator('main img').count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

describe('staff', () => {
  test("read yesterday's report, and download it", async () => {
    const staff = shop.staff({ org: 'tokyo' });
    const { id } = await saleOf('Gale', { currency: 'JPY' }, staff);
    await sellAt(shop, id, `${daysAgo(1)}T12:00Z`, ['ann@buyer.example', 'bo@buyer.example']);
    await shop.cli(['report']);
    const { page } = await visit(staff);
    await shows(page.locator('#report tbody'), /Gale\s+2\s+0\s+¥39,800/);

    const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Download CSV')]);
    expect(file.suggestedFilename()).toBe(`report-${daysAgo(1)}.csv`);
    expect(readFileSync(await file.path(), 'utf8')).toMatch(/Gale.*39800/);
  });

  test('create, pause, restock, chart and audit a sale', async () => {
    const staff = shop.staff({ org: 'gulf' });
    const { page } = await visit(staff, { timezoneId: 'Asia/Kuwait' });
    await press(page, 'New sale');
    const form = { Name: 'Ember', SKU: 'E-1', Currency: 'kwd', Price: '1.005', Stock: '2000000' };
    const field = (label) => page.getByRole('dialog').getByLabel(label, { exact: true });
    for (const [label, value] of Object.entries(form)) await field(label).fill(value);
    await press(page, 'Create sale');
    await shows(page.getByRole('dialog'), 'stock must be a whole number');
    await field('Stock').fill('4');
    await press(page, 'Create sale');

    const panel = page.locator('#console');
    await shows(panel, /4 of 4 left\s+Live/);
    const [sale] = (await staff.get('/v1/staff/sales')).body.items;
    expect(sale).toMatchObject({ priceMinor: 1005, currency: 'KWD' });
    expect((await staff.get('/v1/products')).body.items).toHaveLength(1);

    await shop.buyer().buy(sale.id);
    await shows(panel, '3 of 4 left');
    expect(await panel.locator('polyline').getAttribute('points')).toMatch(/,0 .*600,50$/);
    await press(panel, 'Pause');
    await shows(panel, 'Paused');
    expect((await shop.buyer().buy(sale.id)).body.code).toBe('paused');
    await press(panel, 'Resume');
    await shows(panel, 'Live');
    await press(panel, 'Audit');
    await shows(panel, /Redis and Postgres agree[^]*Confirmed\s+1/);
  });

  test('restock once, though the first answer is lost', async () => {
    const staff = shop.staff({ org: 'lossy' });
    await saleOf('Flint', { stock: 1 }, staff);
    const { page } = await visit(staff);
    const loseAnswer = async (route) => {
      await route.fetch();
      await route.abort();
    };
    await page.route('**/stock-adjustments', loseAnswer, { times: 1 });
    await page.getByLabel('Units to add').fill('5');
    await press(page, 'Restock');
    await shows(page.locator('#console'), 'did not answer');
    await press(page, 'Restock');
    await shows(page.locator('#console'), 'Stock is now 6.');
  });
});

test('/docs renders the API, and its "Try it out" reaches the service', async () => {
  tabs.push(await open(`${origin()}/docs`));
  const [{ page }] = tabs;
  await page.getByText('Is the process running?').click();
  await press(page, 'Try it out');
  await press(page, 'Execute');
  await shows(page.locator('.live-responses-table'), '"status": "ok"');
});

describe('files', () => {
  test('carry a strict policy, and are not sent twice', async () => {
    const { headers } = await shop.anonymous().get('/');
    expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
    const again = await shop.anonymous().get('/', undefined, { 'if-none-match': headers.etag });
    expect([again.status, again.text]).toEqual([304, '']);
  });

  test.each(['/nowhere', '/assets/nothing.js', '/assets/..%2Fstatic-file.js'])(
    '%s is a 404 problem',
    async (path) => {
      const { status, headers, body } = await shop.anonymous().get(path);
      expect([status, body.code]).toEqual([404, 'not_found']);
      expect(headers['content-type']).toMatch('application/problem+json');
    },
  );
});
