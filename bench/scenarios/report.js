import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { SMTPServer } from 'smtp-server';
import { LOOPBACK } from '../../src/cli/local/servers/free-port.js';
import { daysAgo } from '../../test/support/history.js';
import { eventually } from '../../test/support/index.js';
import { median, pluck, targetTable } from '../harness/figures.js';
import { sharedSecret } from '../harness/identity.js';
import { peakRssMb } from '../harness/machine.js';
import { withRig } from '../harness/rig.js';
import { SERVICE } from '../harness/server.js';
import { ok, timeMs } from '../harness/timing.js';

const SALES = 10;
const PURCHASES = 1_000_000;
const MAILS = 100_000;
const LOCK = 'lock:{nightly-report}';
const PATIENCE_MS = 1_800_000;
const PAUSE_BETWEEN_BUYS_MS = 20;
const QUIET_BUYS = 300;

export const defaults = { rounds: 1 };

/** Every purchase is paid, one in a hundred is cancelled, and `MAILS` of the buyers gave an email. */
async function seedDay(rig, date) {
  const ended = { startsAt: `${date}T00:00:00Z`, endsAt: `${date}T23:00:00Z` };
  const each = PURCHASES / SALES;
  for (let sale = 0; sale < SALES; sale++) {
    const saleId = await rig.openSale(each, ended);
    // Long finished, or the tick would load it into Redis during the measurement.
    await rig.shop.sql(`UPDATE sales SET finishes_at = '2000-01-01' WHERE id = $1`, [saleId]);
    await rig.shop.sql(
      `WITH bought AS (
         INSERT INTO purchases (id, sale_id, seq, buyer_id, email, org, sku, status, price_minor,
           currency, purchased_at, sold_booked_at, cancel_booked_at)
         SELECT gen_random_uuid(), s.id, s.seq + n, buyer,
           CASE WHEN n % ${PURCHASES / MAILS} = 0 THEN buyer || '@buyer.example' END, s.org, 'PHONE',
           CASE WHEN n % 100 = 0 THEN 'cancelled' ELSE 'confirmed' END, s.price_minor, s.currency,
           at, at, CASE WHEN n % 100 = 0 THEN at END
         FROM sales s, generate_series(1, ${each}) n, md5(s.id::text || n) buyer,
           LATERAL (SELECT s.starts_at + n * interval '10 ms' AS at) moment
         WHERE s.id = $1 RETURNING *)
       INSERT INTO payments (purchase_id, reference, outcome, amount_minor, currency, booked_at)
       SELECT id, 'pay-' || ordinal, 'accepted', price_minor, currency, purchased_at FROM bought`,
      [saleId],
    );
  }
  await rig.shop.sql('ANALYZE');
}

/** One winning buy after another, each timed until Postgres has committed it. */
async function buyUntil(rig, saleId, isDone) {
  const waits = [];
  const deadline = performance.now() + PATIENCE_MS;
  while (!isDone(waits.length)) {
    assert(performance.now() < deadline, 'The mail did not all arrive');
    const buyer = rig.as(randomUUID());
    waits.push(await timeMs(() => ok(buyer.buy(saleId))));
    await sleep(PAUSE_BETWEEN_BUYS_MS);
  }
  return waits;
}

const p99 = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.99)];

async function measure(rig, inbox) {
  const date = daysAgo(1);
  const rowIn = (table) =>
    eventually(async () => assert((await rig.shop.sql(`TABLE ${table}`)).length > 0), PATIENCE_MS);

  // Keeps the scheduler out until the day is complete.
  await rig.redis.set(LOCK, 'benchmark');
  await seedDay(rig, date);
  const saleId = await rig.openSale(PURCHASES);
  await buyUntil(rig, saleId, (buys) => buys === QUIET_BUYS);
  const quiet = await buyUntil(rig, saleId, (buys) => buys === QUIET_BUYS);
  await rig.redis.del(LOCK);

  await rowIn('fences');
  const reportMs = await timeMs(() => rowIn('reports'));
  const { lines } = (await ok(rig.staff.get(`/v1/reports/${date}`))).body;
  assert.equal(
    pluck(lines, 'soldUnits').reduce((sum, units) => sum + units),
    PURCHASES,
  );

  const started = performance.now();
  const early = await buyUntil(rig, saleId, () => inbox.count >= MAILS / 10);
  const earlyRssMb = peakRssMb(rig.server.pid);
  const mailing = [...early, ...(await buyUntil(rig, saleId, () => inbox.count >= MAILS))];
  assert.equal(inbox.recipients.size, inbox.count, 'Somebody got two mails');
  return {
    reportSeconds: reportMs / 1000,
    mailSeconds: (performance.now() - started) / 1000,
    earlyRssMb,
    finalRssMb: peakRssMb(rig.server.pid),
    quietMedianMs: median(quiet),
    quietP99Ms: p99(quiet),
    mailingMedianMs: median(mailing),
    mailingP99Ms: p99(mailing),
  };
}

async function withInbox(work) {
  const inbox = { count: 0, recipients: new Set() };
  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    disableReverseLookup: true,
    onData: (mail, { envelope }, done) => {
      inbox.count++;
      inbox.recipients.add(envelope.rcptTo[0].address);
      mail.on('end', done).resume();
    },
  }).on('error', (error) => console.error(`SMTP: ${error.message}`));
  await once(smtp.listen(0, LOOPBACK), 'listening');
  const SMTP_URL = `smtp://${LOOPBACK}:${smtp.server.address().port}`;
  try {
    return await work(inbox, { SMTP_URL, MAIL_FROM: 'shop@shop.example' });
  } finally {
    smtp.close();
  }
}

export async function run(bench) {
  const identity = await sharedSecret();
  const samples = [];
  for (let round = 0; round < bench.rounds; round++) {
    const sample = await withInbox((inbox, env) =>
      withRig(bench, SERVICE, { identity, env }, (rig) => measure(rig, inbox)),
    );
    samples.push(sample);
  }
  return samples;
}

export function tables(samples) {
  const of = (field) => pluck(samples, field);
  return [
    targetTable([
      ['Seconds to report 1,000,000 purchases', of('reportSeconds'), { atMost: 10 }],
      ['Seconds to send 100,000 mails', of('mailSeconds')],
      ['Peak RSS MB after 10,000 mails', of('earlyRssMb')],
      ['Peak RSS MB after 100,000 mails', of('finalRssMb')],
      ['A winning buy before the job, median ms', of('quietMedianMs')],
      ['A winning buy before the job, p99 ms', of('quietP99Ms')],
      ['A winning buy while mailing, median ms', of('mailingMedianMs')],
      ['A winning buy while mailing, p99 ms', of('mailingP99Ms')],
    ]),
  ];
}
