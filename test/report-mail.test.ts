import { daysAgo, forgetHistory, sellAt } from './support/history.js';
import { eventually, useShop } from './support/index.js';
import { OWNER, useMailbox } from './support/mailbox.js';

const [ADA, BOB, CY] = ['ada', 'bob', 'cy'].map((name) => `${name}@buyer.example`);
const mailbox = useMailbox();
const shop = useShop(() => ({ env: { ...mailbox.env, REPORT_SCHEDULE: 'off' } }));

async function sellYesterday(emails: string[]) {
  const sale = await shop.createSale({ stock: 100 });
  await sellAt(shop, sale.id, `${daysAgo(1)}T12:00Z`, emails);
  return sale;
}

beforeEach(async () => {
  await forgetHistory(shop);
  mailbox.mails = [];
  mailbox.refusals.clear();
});

test('an email claim cannot add a recipient or a header', async () => {
  await sellYesterday([
    `${BOB}, ${CY}`,
    `${BOB}\r\nBcc: ${CY}`,
    `"x\r\nBcc: ${CY}"@buyer.example`,
    `Bob <${BOB}>`,
    `friends: ${BOB};`,
    'nobody',
    ` ${ADA} `,
    "o'neil+sale@buyer.example",
  ]);
  expect((await shop.cli(['report'])).code).toBe(0);
  expect(mailbox.recipients).toEqual([ADA, "o'neil+sale@buyer.example", OWNER]);
});

test('a bad address stops nobody, and a refusal that may pass is tried again', async () => {
  await sellYesterday([ADA, BOB, CY, 'gone@buyer.example']);
  mailbox.refusals.set('gone@buyer.example', [550, '5.1.1 No such user']);
  mailbox.refusals.set(BOB, [451, 'Try later']).set(CY, [554, '5.7.1 Relay access denied']);
  const run = await shop.cli(['report']);
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('later run: 2') });
  expect(mailbox.recipients).toEqual([ADA, OWNER]);

  mailbox.refusals.clear();
  await shop.sql('UPDATE report_mails SET due_at = now()');
  await shop.cli(['report']);
  expect(mailbox.recipients).toEqual([ADA, BOB, CY, OWNER]);
});

test("a word in a buyer's address does not make its refusal the sender's fault", async () => {
  const gone = ['author@buyer.example', 'ada@unlimited.example'];
  await sellYesterday([...gone, BOB]);
  for (const address of gone) mailbox.refusals.set(address, [550, '5.1.1 No such user']);
  mailbox.refusals.set(BOB, [550, 'Relaying denied']);
  const { stdout, stderr } = await shop.cli(['report']);
  expect(stdout).toContain('later run: 1\n');
  expect(stderr).toContain('given up as undeliverable: 2\n');
});

test('the command says on stderr why mail was refused, and how much it gave up', async () => {
  await sellYesterday([ADA, BOB, 'nobody']);
  mailbox.refusals.set(ADA, [550, '5.1.1 No such user']).set(BOB, [554, 'Access denied']);
  const { code, stdout, stderr } = await shop.cli(['report']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^(Stored the report for .*\n)+Mails that wait for a later run: 1\n$/);
  expect(stderr.trim().split('\n').sort()).toEqual([
    'A mail is deferred: the server answered RCPT TO with 554',
    'A mail is undeliverable: the server answered RCPT TO with 550',
    'Mails given up as undeliverable: 2',
  ]);

  await shop.sql('UPDATE report_mails SET due_at = now(), deferrals = 80');
  expect((await shop.cli(['report'])).stderr).toContain('given up as undeliverable: 1\n');
  expect((await shop.cli(['report'])).stderr).toBe('');
});

test('mail outlasts an outage of the server, except to a buyer erased meanwhile', async () => {
  const sale = await sellYesterday([ADA, BOB]);
  await mailbox.stop();
  const failed = await shop.cli(['report']);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('SMTP_URL') });
  expect((await shop.admin().get(`/v1/reports/${daysAgo(1)}`)).status).toBe(200);

  await shop.staff().patch(`/v1/sales/${sale.id}`, { endsAt: new Date(Date.now() - 1000) });
  expect((await shop.admin().delete(`/v1/buyers/${BOB}`)).status).toBe(204);
  for (const table of ['report_mails', 'report_lines', 'report_refunds']) {
    expect(JSON.stringify(await shop.sql(`TABLE ${table}`))).not.toContain(BOB);
  }

  const replica = await shop.addReplica({ REPORT_SCHEDULE: 'on' });
  await eventually(() => expect(replica.logs).toContain('The mail server of SMTP_URL failed'));
  await mailbox.start();
  await eventually(async () =>
    expect(await shop.sql(`SELECT FROM report_mails WHERE status = 'waiting'`)).toEqual([]),
  );
  expect(mailbox.recipients).toEqual([ADA, OWNER]);
  expect(replica.logs).not.toContain('@buyer.example');
});
