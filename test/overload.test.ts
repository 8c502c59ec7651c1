import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { assertNothingStranded, readPostgres } from './drill/stores.js';
import { eventually, useShop } from './support/index.js';

const shop = useShop({ env: { RATE_LIMIT_BUYER: '1000000' } });

const head = (requestLine, ...headers) =>
  [`${requestLine} HTTP/1.1`, 'host: shop', ...headers, '', ''].join('\r\n');

async function openSocket() {
  const { hostname, port } = new URL(shop.replicas[0].url);
  const socket = connect(Number(port), hostname);
  await once(socket, 'connect');
  return socket;
}

/** All that the replica says, once it has closed the connection. */
async function untilClosed(socket) {
  let heard = '';
  socket.on('data', (bytes) => (heard += bytes));
  // Closing on a client that is still sending resets the connection.
  await new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));
  return heard;
}

test('a flood is shed with 503s while probes are answered, and the replica recovers', async () => {
  const [CONNECTIONS, CLICKS] = [200, 100];
  const sale = await shop.createSale({ stock: 10 });
  const [replica] = shop.replicas;
  const sockets = await Promise.all(Array.from({ length: CONNECTIONS }, openSocket));
  for (const socket of sockets) {
    socket.write(head('GET /health/live'));
    await once(socket, 'data');
  }

  // The replica wakes to find them all waiting, however fast the machine is.
  replica.freeze();
  for (const socket of sockets) {
    const buy = head(
      `POST /v1/sales/${sale.id}/purchases`,
      `authorization: Bearer ${shop.token()}`,
    );
    socket.write(buy.repeat(CLICKS) + head('GET /health/ready', 'connection: close'));
  }
  replica.resume();
  const heard = await Promise.all(sockets.map((socket) => text(socket)));
  const answers = heard.map((all) => all.split('HTTP/1.1 ').slice(1));

  const probes = answers.map((ofSocket) => ofSocket.pop().slice(0, 3));
  expect(new Set(probes)).toEqual(new Set(['200']));
  const buys = answers.flat();
  expect(buys).toHaveLength(CONNECTIONS * CLICKS);
  expect(buys.filter((answer) => !/^(20[012]|409|503)/.test(answer))).toEqual([]);
  const shed = buys.filter((answer) => answer.includes('overloaded'));
  expect(shed.length).toBeGreaterThan(0);
  expect(shed.filter((answer) => !/^503 .*retry-after: 1\r\n/s.test(answer))).toEqual([]);

  await Promise.all(Array.from({ length: 20 }, () => shop.buyer().buy(sale.id)));
  await eventually(() => assertNothingStranded(shop, sale.id));
  expect((await readPostgres(shop, sale.id)).purchases).toHaveLength(10);
  expect((await shop.buyer().buy(sale.id)).body.code).toBe('sold_out');
});

test('new connections are let in ahead of the work on old ones', async () => {
  const NEWCOMERS = 100;
  const [replica] = shop.replicas;
  const regular = await openSocket();
  regular.write(head('GET /health/live'));
  await once(regular, 'data');
  // Until the replica polls again, the kernel keeps that socket ahead of any new connection.
  await shop.anonymous().get('/health/live');

  replica.freeze();
  const newcomers = await Promise.all(Array.from({ length: NEWCOMERS }, openSocket));
  for (const socket of newcomers) socket.write(head('GET /health/live', 'connection: close'));
  // Refused for its missing token, so it waits for no store.
  regular.write(head('GET /v1/me/purchases', 'connection: close'));
  const answered = [];
  const answers = [regular, ...newcomers].map((socket) =>
    once(socket, 'data').then(() => answered.push(socket)),
  );
  replica.resume();
  await Promise.all(answers);
  expect(answered.indexOf(regular)).toBeGreaterThan(NEWCOMERS / 2);
});

test('clients that send slowly or not at all are cut off, and hold up nobody', async () => {
  const beginnings = [
    '',
    'GET /v1/sales HTTP/1.1\r\nx-slow: ',
    head('POST /v1/products', 'content-length: 9000'),
  ];
  const cutOff = beginnings.map(async (beginning) => {
    const socket = await openSocket();
    socket.write(beginning);
    const drip = setInterval(() => beginning && socket.write(' '), 700);
    return untilClosed(socket).finally(() => clearInterval(drip));
  });
  expect((await shop.anonymous().get('/v1/sales')).status).toBe(200);
  for (const heard of await Promise.all(cutOff)) {
    expect(heard).toMatch(/^HTTP\/1.1 408 .*"code":"request_timeout"/s);
  }
});

test.each([
  ['a declared body', head('POST /v1/products', 'content-length: 1000000000'), 413],
  [
    'a chunked body',
    head('POST /v1/products', 'transfer-encoding: chunked') +
      `400\r\n${' '.repeat(1024)}\r\n`.repeat(20),
    413,
  ],
  ['a header', head('GET /v1/sales', `cookie: ${'a'.repeat(20_000)}`), 431],
])('%s that is too large is refused without waiting for its end', async (_, request, status) => {
  const socket = await openSocket();
  socket.write(request);
  expect(await untilClosed(socket)).toMatch(new RegExp(`^HTTP/1.1 ${status} .*_too_large"`, 's'));
});
