import { Injectable, Logger } from '@nestjs/common';
import { isEmail } from 'class-validator';
import type { SendMailOptions } from 'nodemailer';
import { WIND_DOWN_MS, type HeldLock } from '../../lock/locks.js';
import { Config } from '../../platform/config/config.js';
import { Unavailable } from '../../platform/errors.js';
import { logFault } from '../../platform/telemetry/log.js';
import { WHOLE_DAY_DEADLINE_MS } from '../bookings.js';
import { ReportReader } from '../report-reader.js';
import { MailQueue, type Attempt, type DueMail } from './mail-queue.js';
import { reportLetter } from './report-letter.js';
import { SMTP_CONNECTIONS, Smtp } from './smtp.js';
import { summaryLetter } from './summary-letter.js';

/** Giving up on writing down a sent mail means sending it again, so wait out a slow Postgres. */
const RECORD_DEADLINE_MS = 30_000;

/** Sends a few mails, writes down what became of them, and only then reads the next few. */
@Injectable()
export class Mailer {
  constructor(
    private readonly queue: MailQueue,
    private readonly reports: ReportReader,
    private readonly config: Config,
  ) {}

  /** Ends when no mail is due. Throws `Unavailable` if the mail server is. */
  async sendDue(lock: HeldLock): Promise<void> {
    const { SMTP_URL, MAIL_FROM } = this.config;
    if (!SMTP_URL || !MAIL_FROM) return;
    while (await lock.transaction((tx) => this.queue.addSummaries(tx), WHOLE_DAY_DEADLINE_MS)) {
      lock.signal.throwIfAborted();
    }

    const smtp = new Smtp(SMTP_URL, MAIL_FROM);
    const hangUpSoon = () => setTimeout(() => smtp.close(), WIND_DOWN_MS).unref();
    lock.signal.addEventListener('abort', hangUpSoon);
    const tally = { givenUp: 0 };
    try {
      await this.drain(lock, smtp, tally);
    } finally {
      lock.signal.removeEventListener('abort', hangUpSoon);
      smtp.close();
      if (tally.givenUp > 0)
        Logger.warn(`Mails given up as undeliverable: ${tally.givenUp}`, 'Reports');
    }
  }

  private async drain(lock: HeldLock, smtp: Smtp, tally: { givenUp: number }): Promise<void> {
    let attempts: Attempt[] = [];
    for (;;) {
      const { givenUp, due } = await this.recordAndReadNext(lock, attempts);
      tally.givenUp += givenUp;
      const [first] = attempts;
      if (first && attempts.every(({ result }) => result === 'outage')) {
        throw new Unavailable(`The mail server of SMTP_URL failed: ${first.cause}`);
      }
      if (due.length === 0) return;

      const composed = await Promise.all(
        due.map(async (mail) => ({ mail, message: await this.compose(mail) })),
      );
      lock.signal.throwIfAborted();
      attempts = await Promise.all(
        composed.map(async ({ mail, message }): Promise<Attempt> => {
          if (!message) return { ...mail, result: 'undeliverable' };
          return { ...mail, ...(await smtp.send(mail.messageId, message)) };
        }),
      );
      for (const { result, cause } of attempts) {
        if (result === 'outage' || !cause) continue;
        logFault('Reports', new Unavailable(`A mail is ${result}: ${cause}`));
      }
    }
  }

  private recordAndReadNext(lock: HeldLock, attempts: Attempt[]) {
    return lock.transaction(async (tx) => {
      const givenUp = await this.queue.record(tx, attempts);
      return { givenUp, due: await this.queue.due(tx, SMTP_CONNECTIONS) };
    }, RECORD_DEADLINE_MS);
  }

  private async compose(mail: DueMail): Promise<SendMailOptions | undefined> {
    if (mail.kind === 'report') {
      const report = await this.reports.find('everything', mail.date);
      return report && { to: mail.recipient, ...reportLetter(report, this.config.SHOP_TIME_ZONE) };
    }
    const address = mail.email?.trim();
    if (!address || !isOneAddress(address)) return undefined;
    return { to: { name: '', address }, ...summaryLetter(mail.date, mail.items) };
  }
}

/** A claim is any text. Between quotes, even a valid address may hold commas and line breaks. */
function isOneAddress(text: string): boolean {
  return !/["\s]/.test(text) && isEmail(text);
}
