import { daysAgo, forgetHistory, sellAt } from './support/history.js';
import { eventually, useShop } from './support/index.js';
import { OWNER, useMailbox } from './support/mailbox.js';

const LOCK = 'lock:{nightly-report}';
const MINUTE_MS = 60_000;
const BUYERS = Array.from({ length: 19 }, (_, n) => `buyer${n + 10}@buyer.example`);
const mailbox = useMailbox();
const shop = useShop(() => ({ replicas: 3, env: mailbox.env }));

jest.setTimeout(3 * MINUTE_MS);

const fence = async () => Number((await shop.sql('SELECT number FROM fences'))[0]?.number ?? 0);
const mailRows = () => shop.sql('SELECT xmin::text, * FROM report_mails ORDER BY recipient');
const timesIn = (logs: string) => logs.split('Stored the report').length - 1;

async function sellOn(date: string) {
  const sale = await shop.createSale({ stock: 100 });
  await sellAt(shop, sale.id, `${date}T12:00Z`, BUYERS);
}

function finished(mails = BUYERS.length + 1) {
  return eventually(async () => {
    expect((await mailRows()).filter(({ status }) => status === 'sent')).toHaveLength(mails);
    expect(await shop.redis.client.exists(LOCK)).toBe(0);
  }, MINUTE_MS);
}

/** Lets ten mails through, and gives the replica that waits for an answer to the next five. */
async function stallMidway() {
  const before = shop.replicas.map(({ logs }) => timesIn(logs));
  const gate = mailbox.hold(10);
  await sellOn(daysAgo(1));
  await eventually(() => expect(mailbox.held).toBe(5), MINUTE_MS);
  return { gate, holder: shop.replicas.find(({ logs }, n) => timesIn(logs) > before[n]) };
}

beforeEach(async () => {
  await forgetHistory(shop);
  mailbox.mails = [];
});

test('three replicas and the command store missed days in order, and mail each recipient once', async () => {
  await sellOn(daysAgo(3));
  const commands = await Promise.all([shop.cli(['report']), shop.cli(['report'])]);
  await finished(BUYERS.length + 3);

  expect(commands.map(({ code }) => code)).toEqual([0, 0]);
  const output = [
    ...commands.map(({ stdout }) => stdout),
    ...shop.replicas.map(({ logs }) => logs),
  ];
  expect(output.join().match(/(?<=Stored the report for )[\d-]+/g)).toEqual([3, 2, 1].map(daysAgo));
  expect(mailbox.recipients).toEqual([...BUYERS, OWNER, OWNER, OWNER]);

  // However late a scheduler fires, it finds the day done and does not even take the lock.
  const drawn = await fence();
  expect((await shop.cli(['report'])).stdout).toBe('No report is due.\n');
  expect(await fence()).toBe(drawn);
});

test('the holder renews its lease, and another finishes when it is killed', async () => {
  const { gate, holder } = await stallMidway();
  const expiry = () => shop.redis.client.pexpiretime(LOCK);
  const earlier = await expiry();
  await eventually(async () => expect(await expiry()).toBeGreaterThan(earlier));

  await holder.kill();
  gate.end(false);
  await finished();
  expect(mailbox.recipients).toEqual([...BUYERS, OWNER]);
  await holder.start();
});

test('a holder frozen past its lease wakes, and writes nothing', async () => {
  const { gate, holder } = await stallMidway();
  const frozenFence = await fence();
  holder.freeze();
  gate.admitOthers();
  await finished();
  const rows = await mailRows();

  await shop.redis.client.set(LOCK, 'a later owner');
  gate.end(true);
  holder.resume();
  await eventually(() => expect(holder.logs).toContain(`Postgres refused fence ${frozenFence}`));
  expect(await mailRows()).toEqual(rows);
  expect(await shop.redis.client.getdel(LOCK)).toBe('a later owner');

  // The five that were on their way came twice, and a mail program can tell.
  expect(mailbox.mails).toHaveLength(25);
  expect(new Set(mailbox.mails.map(({ messageId }) => messageId)).size).toBe(20);
});

test('a wipe of Redis passes the lock on, with a higher fence and no mail repeated', async () => {
  const { gate } = await stallMidway();
  const earlierFence = await fence();
  await shop.redis.wipe();
  gate.admitOthers();
  await eventually(async () => expect(await fence()).toBeGreaterThan(earlierFence), MINUTE_MS);
  gate.end(false);

  await finished();
  expect(mailbox.recipients).toEqual([...BUYERS, OWNER]);
  expect(await shop.sql('SELECT FROM reports')).toHaveLength(1);
});

test('a holder that is told to stop writes down the mail on its way', async () => {
  const { gate, holder } = await stallMidway();
  const stopped = holder.stop();
  gate.end(true);
  expect(await stopped).toBe(0);
  await finished();
  expect(mailbox.recipients).toEqual([...BUYERS, OWNER]);
});
