import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { forgetHistory, sellAt } from './support/history.js';
import { eventually, useShop } from './support/index.js';
import { OWNER, useMailbox } from './support/mailbox.js';

const CSV = { accept: 'text/csv' };
const mailbox = useMailbox();
const shop = useShop(() => ({ env: { ...mailbox.env, REPORT_SCHEDULE: 'off' } }));

const reports = async (client = shop.admin()) =>
  (await client.get('/v1/reports?limit=500')).body.items;

/**
 * Ends the business day within a second, and reports it. A first day in the far west is followed by
 * one in the far east, where the same hour comes round again at once.
 */
async function endDay(SHOP_TIME_ZONE: 'Etc/GMT+12' | 'Etc/GMT-12') {
  const end = new Date(Math.ceil(Date.now() / 1000) * 1000);
  const BUSINESS_DAY_ENDS_AT = end.toLocaleTimeString('en-GB', { timeZone: SHOP_TIME_ZONE });
  await eventually(() => expect(Date.now()).toBeGreaterThan(end.getTime()));
  const result = await shop.cli(['report'], { SHOP_TIME_ZONE, BUSINESS_DAY_ENDS_AT });
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('Stored the report') });
}

describe('two days of trade', () => {
  const NAME = '=1+1 <b>Téa</b>, "hot"';
  const buyer = (name: string) => shop.as({ sub: `id-${name}`, email: `${name}@buyer.example` });
  const pay = (id: string, payment: object, org = 'acme') =>
    shop.payments({ org }).post(`/v1/purchases/${id}/payment`, payment);
  let euros, yen, dinars, refused, first, second;

  beforeAll(async () => {
    const product = await shop.staff().post('/v1/products', { name: NAME, sku: 'TEA' });
    euros = await shop.createSale({ productId: product.body.id, store: 'north' });
    yen = await shop.createSale({ currency: 'JPY', priceMinor: 1500, store: 'south' });
    dinars = await shop.createSale(
      { currency: 'KWD', priceMinor: 1250 },
      shop.staff({ org: 'rival' }),
    );
    const onHold = await shop.createSale({ holdSeconds: 600 });

    const ada = (await buyer('ada').buy(euros.id)).body;
    await buyer('ada').buy(yen.id);
    await buyer('bob').buy(euros.id);
    refused = (await buyer('cy').buy(dinars.id)).body;
    await buyer('unpaid').buy(onHold.id);
    await shop.as({ email: 'unverified@buyer.example', email_verified: false }).buy(yen.id);
    await pay(ada.id, { reference: 'paid' });
    await pay(refused.id, { reference: 'wrong', amountMinor: 5, currency: 'USD' }, 'rival');
    await endDay('Etc/GMT+12');

    await shop.staff().post(`/v1/purchases/${ada.id}/cancellation`);
    await endDay('Etc/GMT-12');
    [second, first] = await reports();
  }, 120_000);

  test('has a line for each sale, and leaves an unpaid hold out', () => {
    expect(first.lines).toEqual(
      expect.arrayContaining([
        {
          saleId: euros.id,
          org: 'acme',
          store: 'north',
          sku: 'TEA',
          productName: NAME,
          currency: 'EUR',
          soldUnits: 2,
          soldMinor: 39_800,
          cancelledUnits: 0,
          cancelledMinor: 0,
          netMinor: 39_800,
          paidMinor: 19_900,
        },
        expect.objectContaining({ saleId: yen.id, currency: 'JPY', soldMinor: 3000 }),
        expect.objectContaining({ saleId: dinars.id, soldMinor: 1250, paidMinor: 0 }),
      ]),
    );
    expect(first.lines).toHaveLength(3);
  });

  test('owes a refused payment back in the currency in which it came, once', () => {
    expect(first.refundsOwed).toEqual([
      {
        saleId: dinars.id,
        org: 'rival',
        store: null,
        purchaseId: refused.id,
        reference: 'wrong',
        reason: 'amount_mismatch',
        amountMinor: 5,
        currency: 'USD',
      },
    ]);
    expect(second.refundsOwed).toEqual([]);
  });

  test('books a later cancellation in the later day, so the days add up to the purchases', async () => {
    expect(second.from).toBe(first.to);
    expect(second.lines).toMatchObject([
      { saleId: euros.id, soldUnits: 0, cancelledUnits: 1, netMinor: -19_900, paidMinor: 0 },
    ]);
    const net = {};
    for (const line of [...first.lines, ...second.lines]) {
      net[line.saleId] = (net[line.saleId] ?? 0) + line.netMinor;
    }
    const held = await shop.sql(
      `SELECT sale_id, sum(price_minor)::int FROM purchases WHERE status = 'confirmed' GROUP BY 1`,
    );
    expect(net).toEqual(Object.fromEntries(held.map(Object.values)));
  });

  test('shows staff only their organization or store', async () => {
    const seenBy = async (claims) => {
      const staff = shop.staff(claims);
      const { body } = await staff.get(`/v1/reports/${first.date}`);
      expect((await reports(staff))[1]).toEqual(body);
      return [body.lines.map(({ currency }) => currency).sort(), body.refundsOwed.length];
    };
    expect(await seenBy({})).toEqual([['EUR', 'JPY'], 0]);
    expect(await seenBy({ store: 'south' })).toEqual([['JPY'], 0]);
    expect(await seenBy({ org: 'rival' })).toEqual([['KWD'], 1]);
    expect(await seenBy({ org: 'rival', store: 'north' })).toEqual([[], 0]);
    expect((await shop.staff().get('/v1/reports', undefined, CSV)).text).not.toContain('rival');
    for (const other of [shop.buyer(), shop.payments(), shop.staff({ org: undefined })]) {
      expect((await other.get('/v1/reports')).status).toBe(403);
    }
  });

  test('pages newest first, and tells a missing day from a bad date', async () => {
    const page = (await shop.admin().get('/v1/reports?limit=1')).body;
    expect(page.items).toEqual([second]);
    const next = await shop.admin().get(`/v1/reports?cursor=${page.nextCursor}`);
    expect(next.body).toEqual({ items: [first], nextCursor: null });
    expect((await shop.admin().get('/v1/reports/2001-01-01')).status).toBe(404);
    for (const date of ['2030-02-30', '0000-01-01', 'yesterday']) {
      expect((await shop.admin().get(`/v1/reports/${date}`)).body.errors).toMatchObject([
        { field: 'date' },
      ]);
    }
  });

  test('gives CSV in which text is no formula and a loss is still a number', async () => {
    const { text } = await shop.admin().get('/v1/reports', undefined, CSV);
    const rows = text.trimEnd().split('\r\n');
    expect(rows).toHaveLength(6);
    expect(rows[1]).toBe(
      `${second.date},sale,${euros.id},acme,north,TEA,"'=1+1 <b>Téa</b>, ""hot""",EUR,0,0,1,19900,-19900,0,,,,`,
    );
    expect(rows[5]).toBe(
      `${first.date},refund,${dinars.id},rival,,,,USD,,,,,,,${refused.id},wrong,amount_mismatch,5`,
    );
  });

  test('mails the owner the report, with each currency apart and the CSV attached', async () => {
    const [mail] = mailbox.to(OWNER);
    expect(mail.subject).toBe(`Sales report for ${first.date}`);
    for (const amount of ['EUR 398.00', 'JPY 3,000', 'KWD 1.250', 'USD 0.05']) {
      expect(mail.text).toContain(amount);
      expect(mail.html).toContain(amount);
    }
    expect(mail.text).toContain(NAME);
    expect(mail.html).not.toContain('<b>');
    const csv = await shop.admin().get(`/v1/reports/${first.date}`, undefined, CSV);
    expect(mail.attachments[0].content.toString()).toBe(csv.text);
  });

  test('mails each buyer their own day, once', () => {
    const buyers = ['ada', 'ada', 'bob', 'cy'].map((name) => `${name}@buyer.example`);
    expect(mailbox.recipients).toEqual([...buyers, OWNER, OWNER]);
    const [bought, cancelled] = mailbox.to('ada@buyer.example');
    expect(bought.text.match(/[A-Z]{3} [\d,.]+/g)).toEqual(['EUR 199.00', 'JPY 1,500']);
    expect(bought.text).not.toContain('Cancelled');
    expect(cancelled.text).toMatch(/Cancelled[^]*EUR 199\.00/);
    expect(cancelled.text).not.toContain('Bought');
  });

  test('never changes, and a rerun sends nothing', async () => {
    for (const table of ['reports', 'report_lines', 'report_refunds']) {
      await expect(shop.sql(`DELETE FROM ${table}`)).rejects.toThrow('never changes');
    }
    await shop.staff().patch(`/v1/products/${euros.productId}`, { name: 'Coffee' });
    const rerun = await shop.cli(['report', '--date', first.date]);
    expect(rerun).toMatchObject({ code: 0, stdout: expect.stringContaining('already stored') });
    expect(await reports()).toEqual([second, first]);
    expect(mailbox.mails).toHaveLength(6);
  });
});

describe('a fresh set of books', () => {
  beforeEach(() => forgetHistory(shop));

  test('keeps local days through both clock changes, and books what comes late in the next', async () => {
    const env = { SHOP_TIME_ZONE: 'Europe/Amsterdam', TZ: 'Pacific/Auckland', SMTP_URL: '' };
    const sale = await shop.createSale({ stock: 100 });
    const sell = (time: string) => sellAt(shop, sale.id, time, [randomUUID()]);
    for (const time of [
      '03-29T23:59+01:00',
      '03-30T00:01+01:00',
      '03-30T23:59+02:00',
      '03-31T00:00+02:00',
      '10-25T23:59+02:00',
      '10-26T00:01+02:00',
      '10-26T23:59+01:00',
      '10-27T00:01+01:00',
    ]) {
      await sell(`2025-${time}`);
    }
    expect((await shop.cli(['report', '--date', '2025-03-30'], env)).code).toBe(0);
    await sell('2025-03-29T12:00Z');
    await shop.cli(['report', '--date', '2025-10-27'], { ...env, TZ: 'America/Los_Angeles' });

    const days = (await reports()).reverse();
    expect(days).toHaveLength(213);
    expect(days.slice(1).map(({ from }) => from)).toEqual(days.slice(0, -1).map(({ to }) => to));
    const hours = ({ from, to }) => (Date.parse(to) - Date.parse(from)) / 3_600_000;
    expect(
      days.flatMap((day) => day.lines.map((line) => [day.date, hours(day), line.soldUnits])),
    ).toEqual([
      ['2025-03-29', 24, 1],
      ['2025-03-30', 23, 2],
      ['2025-03-31', 24, 2],
      ['2025-10-25', 24, 1],
      ['2025-10-26', 25, 2],
      ['2025-10-27', 24, 1],
    ]);
  }, 120_000);

  test('refuses a day that has not ended, one before the books, and a date that is none', async () => {
    const [open, early, wrong] = await Promise.all(
      ['2199-01-01', '2001-01-01', '2030-02-30'].map((date) =>
        shop.cli(['report', '--date', date]),
      ),
    );
    expect(open).toMatchObject({ code: 1, stderr: expect.stringContaining('has not ended') });
    expect(early).toMatchObject({ code: 1, stderr: expect.stringContaining('begin later') });
    expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('must be a date') });
    expect(await reports()).toEqual([]);
  });

  test('counts a win that only Redis knew of when the last replica died', async () => {
    const sale = await shop.createSale();
    const blocker = new pg.Client(shop.postgres.url);
    await blocker.connect();
    await blocker.query(`BEGIN; SELECT FROM sales WHERE id = '${sale.id}' FOR UPDATE`);
    expect((await shop.buyer().buy(sale.id)).status).toBe(202);
    await shop.replicas[0].kill();
    await blocker.end();

    await endDay('Etc/GMT+12');
    expect(await shop.sql('SELECT sold_units FROM report_lines')).toEqual([{ sold_units: 1 }]);
  });
});
