import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { atOnce, gist } from './support/answers.js';
import { eventually, useShop } from './support/index.js';
import { win } from './support/sales.js';

const SECRET = `whsec_${randomBytes(24).toString('base64')}`;

const accept = (response) => response.writeHead(204).end();
let answer = accept;
let deliveries = [];
const receiver = createServer(async (request, response) => {
  deliveries.push({ path: request.url, headers: request.headers, body: await text(request) });
  answer(response);
});
const stopReceiver = () => receiver.close().closeAllConnections();

const shop = useShop(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const WEBHOOK_URL = `http://127.0.0.1:${receiver.address().port}/hook`;
  return { replicas: 2, env: { WEBHOOK_URL, WEBHOOK_SECRET: SECRET } };
});
afterAll(stopReceiver);
beforeEach(() => {
  [answer, deliveries] = [accept, []];
});

const waiting = () => shop.sql(`SELECT * FROM outbox WHERE topic = 'webhook'`);
const move = async ({ id }, step, body?) =>
  (await shop.payments().post(`/v1/purchases/${id}/${step}`, body)).body;

/** Waits for the outbox to empty, and gives each event that arrived, once it is verified. */
async function events() {
  await eventually(async () => expect(await waiting()).toEqual([]));
  const byId = new Map(
    deliveries.map(({ headers, body }) => [
      headers['webhook-id'],
      new Webhook(SECRET).verify(body, headers),
    ]),
  );
  return [...byId.values()].sort(
    (a, b) => a.data.version - b.data.version || a.type.localeCompare(b.type),
  );
}

test('each change sends one signed event, and a repeat or a refusal sends none', async () => {
  const sale = await shop.createSale({ holdSeconds: 600 });
  const buyer = shop.as({ sub: 'Zoë "🛒"', email: 'zoe@example.com' });
  const reserved = await win(buyer, sale.id);
  await buyer.buy(sale.id);
  const [paid] = await atOnce(2, () => move(reserved, 'payment', { reference: 'pay-1' }));
  await move(reserved, 'payment', { reference: 'pay-2' });
  const [cancelled] = await atOnce(2, () => move(reserved, 'cancellation'));

  const timestamp = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(await events()).toEqual([
    { type: 'purchase.reserved', timestamp, data: reserved },
    { type: 'purchase.confirmed', timestamp, data: paid },
    { type: 'purchase.paid', timestamp, data: paid },
    { type: 'purchase.cancelled', timestamp, data: cancelled },
  ]);
});

test('an unpaid hold sends its expiry', async () => {
  await win(shop.buyer(), (await shop.createSale({ holdSeconds: 1 })).id);
  await eventually(async () => {
    const types = (await events()).map(({ type }) => type);
    expect(types).toEqual(['purchase.reserved', 'purchase.expired']);
  });
});

test('an error or a redirect is retried under the same id, and never followed', async () => {
  const statuses = [500, 307, 200];
  answer = (response) => response.writeHead(statuses.shift(), { location: '/elsewhere' }).end();
  const data = await win(shop.buyer(), (await shop.createSale()).id);
  expect(await events()).toMatchObject([{ type: 'purchase.confirmed', data }]);
  expect(deliveries.map(({ path }) => path)).toEqual(['/hook', '/hook', '/hook']);
});

test('a receiver that hangs and then dies holds up nothing, and loses nothing', async () => {
  answer = () => {};
  const sale = await shop.createSale({ stock: 60 });
  const buyer = shop.buyer();
  const purchase = await win(buyer, sale.id);
  await eventually(() => expect(deliveries).toHaveLength(1));

  expect((await buyer.get('/v1/me/purchases')).body.items).toEqual([purchase]);
  const cancelled = await move(purchase, 'cancellation');
  expect((await buyer.get('/v1/me/purchases')).body.items).toEqual([cancelled]);
  expect(gist(await buyer.buy(sale.id))).toBe('201 confirmed');

  const { port } = receiver.address();
  stopReceiver();
  await atOnce(59, () => win(shop.buyer(), sale.id));
  await eventually(async () => expect(JSON.stringify(await waiting())).toContain('ECONNREFUSED'));
  [answer, deliveries] = [accept, []];
  receiver.listen(port, '127.0.0.1');
  expect(await events()).toHaveLength(62);
});

test('after three days an event is given up but kept, until an operator retries it', async () => {
  answer = (response) => response.writeHead(503).end();
  await win(shop.buyer(), (await shop.createSale()).id);
  await shop.sql(`UPDATE outbox SET created_at = now() - interval '73 hours'`);
  const givenUp = { due_at: null, last_error: 'The receiver answered 503' };
  await eventually(async () => expect(await waiting()).toMatchObject([givenUp]));

  [answer, deliveries] = [accept, []];
  await shop.cli(['queues', '--retry']);
  expect(await events()).toMatchObject([{ type: 'purchase.confirmed' }]);
});
