import { once } from 'node:events';
import { createServer } from 'node:http';
import { freePort } from '../src/cli/local/servers/free-port.js';
import { startCli } from './support/cli.js';
import { eventually, useShop } from './support/index.js';

const shop = useShop({ replicas: 2 });
const urls = () => shop.replicas.map(({ url }) => url);
const rush = (options, targets = urls(), env = {}) =>
  shop.cli(['rush', ...options.split(' '), '--url', ...targets], env);
const saleIdIn = (stdout) => /^Sale (\S+):/.exec(stdout)[1];
const stateOf = async (saleId) =>
  (await shop.anonymous().get(`/v1/sales/${saleId}/availability`)).body.state;

test('a crowd sells out a sale, passes every check, and leaves the sale ended', async () => {
  const { code, stdout } = await rush('--buyers 1,000 --clicks 3 --stock 40');
  expect(stdout).toMatch(/2,880 +409 sold_out/);
  expect(stdout).toMatch(/3,000 requests in .* a second\nLatency +p50/);
  expect(stdout).not.toContain('FAIL');
  expect(code).toBe(0);

  const saleId = saleIdIn(stdout);
  const audit = await shop.admin().get(`/v1/sales/${saleId}/audit`);
  expect(audit.body).toMatchObject({ confirmed: 40, remaining: 0 });
  await eventually(async () => expect(await stateOf(saleId)).toBe('ended'));
});

test('with stock for everyone all win, over more than one page of purchases', async () => {
  const asTyped = urls().map((url) => url.replace('http://', ''));
  const { code, stdout } = await rush('--buyers 600 --clicks 2 --stock 700', [asTyped.join()]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/ok +Exactly 600 won/)]);
});

test('Ctrl-C ends the sale that it opened', async () => {
  const args = ['rush', '--buyers', '5000', '--clicks', '50', '--url', ...urls()];
  const { child, output, result } = startCli(args, shop.env, shop.folder);
  const saleId = await eventually(() => saleIdIn(output.stdout));
  child.kill('SIGINT');
  expect(await result).toMatchObject({ code: 1, stderr: expect.stringContaining('Interrupted') });
  await eventually(async () => expect(await stateOf(saleId)).toBe('ended'));
});

test('a target that is down, or a wrong secret, is named before a sale is made', async () => {
  const down = `http://127.0.0.1:${await freePort()}`;
  expect(await rush('--buyers 1', [...urls(), down])).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(`${down} did not answer`),
  });
  expect(await rush('--buyers 1', urls(), { JWT_SECRET: 'x'.repeat(32) })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('JWT_ settings'),
  });
});

describe('behind a proxy that falsifies replies', () => {
  const when = (status, change) => (reply) => (reply.status === status ? change(reply) : reply);
  const editBody = (field, edit) => (reply) =>
    field in reply.body ? { ...reply, body: { ...reply.body, ...edit(reply.body) } } : reply;

  test.each([
    ['Exactly 3 won', when(409, () => ({ status: 202, body: { id: 'extra' } }))],
    ['The sale lists', editBody('items', ({ items }) => ({ items: items.slice(0, 2) }))],
    [
      "A winner's later clicks",
      when(
        200,
        editBody('buyerId', () => ({ id: 'another' })),
      ),
    ],
    ['Every click was answered', when(409, () => ({ status: 502, body: {} }))],
    ['Nobody was refused', when(409, () => ({ status: 409, body: { code: 'paused' } }))],
    ['The audit', editBody('consistent', () => ({ consistent: false }))],
  ])('it fails the check "%s"', async (claim, falsify) => {
    const proxy = createServer(async (request, response) => {
      const sent = Buffer.concat(await request.toArray());
      const client = shop.as(request.headers.authorization.replace('Bearer ', ''));
      const reply = await client.request(
        request.method,
        request.url,
        sent.length ? sent : undefined,
      );
      const { status, body } = falsify(reply);
      response.writeHead(status).end(JSON.stringify(body));
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');

    const target = `http://127.0.0.1:${proxy.address().port}`;
    const { code, stdout } = await rush('--buyers 6 --clicks 2 --stock 3', [target]);
    proxy.close();
    expect([code, stdout]).toEqual([1, expect.stringContaining(`FAIL  ${claim}`)]);
  });
});
