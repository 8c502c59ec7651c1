import { setTimeout as sleep } from 'node:timers/promises';
import type { INestApplicationContext } from '@nestjs/common';
import { BUSY } from '../lock/locks.js';
import { Config } from '../platform/config/config.js';
import { SetupError } from '../platform/errors.js';
import { interruption } from '../platform/interruption.js';
import { Calendar } from '../reports/calendar.js';
import { MailQueue } from '../reports/mail/mail-queue.js';
import { NightlyJob } from '../reports/nightly-job.js';
import { ReportReader } from '../reports/report-reader.js';
import { ReportWriter } from '../reports/report-writer.js';
import { besideService } from './beside-service.js';

const RETRY_EVERY_MS = 500;

export function report({ date }: { date?: string }): Promise<void> {
  return besideService(async (app) => {
    const findReport = (day: string) => app.get(ReportReader).find('everything', day);
    if (date && !(await findReport(date))) await refuseOpenDay(app, date);

    const stored = await runInTurn(app.get(NightlyJob), date);
    if (date && !(await findReport(date))) {
      throw new SetupError(`There is no report for ${date}: the shop's books begin later.`);
    }
    for (const day of stored) console.log(`Stored the report for ${day}.`);
    if (stored.length === 0) {
      console.log(date ? `The report for ${date} is already stored.` : 'No report is due.');
    } else if (!app.get(Config).SMTP_URL) {
      console.log('SMTP_URL is not set, so no mail is sent.');
    }
    const waiting = await app.get(MailQueue).countWaiting();
    if (waiting > 0) console.log(`Mails that wait for a later run: ${waiting}`);
  });
}

async function refuseOpenDay(app: INestApplicationContext, date: string): Promise<void> {
  const day = app.get(Calendar).dayOf(date);
  if (await app.get(ReportWriter).hasEnded(day)) return;
  throw new SetupError(`The day ${date} has not ended. It ends at ${day.to.toISOString()}.`);
}

/** Waits for another holder rather than trust it to finish, so that success means the work is done. */
async function runInTurn(job: NightlyJob, lastDate?: string): Promise<string[]> {
  const signal = interruption();
  let stored = await job.run(signal, lastDate);
  if (stored === BUSY) console.error('Another process is running the report. Waiting for it…');
  while (stored === BUSY) {
    await sleep(RETRY_EVERY_MS, undefined, { signal });
    stored = await job.run(signal, lastDate);
  }
  return stored;
}
