import { Injectable, Logger } from '@nestjs/common';
import { BUSY, Locks } from '../lock/locks.js';
import { MailQueue } from './mail/mail-queue.js';
import { Mailer } from './mail/mailer.js';
import { ReportWriter } from './report-writer.js';

/** Stores the reports that are due, then sends the mail that is. Any process may run it at any time. */
@Injectable()
export class NightlyJob {
  private readonly logger = new Logger('Reports');

  constructor(
    private readonly locks: Locks,
    private readonly writer: ReportWriter,
    private readonly mails: MailQueue,
    private readonly mailer: Mailer,
  ) {}

  /** Gives the dates that it stored, none of them later than `lastDate`. */
  async run(stopping: AbortSignal, lastDate?: string): Promise<string[] | typeof BUSY> {
    const hasWork = (await this.writer.dueDay(lastDate)) ?? (await this.mails.hasDue());
    if (!hasWork) return [];

    return this.locks.tryHolding('nightly-report', stopping, async (lock) => {
      const stored: string[] = [];
      for (let date; (date = await this.writer.writeNext(lock, lastDate));) {
        this.logger.log(`Stored the report for ${date}`);
        stored.push(date);
        lock.signal.throwIfAborted();
      }
      await this.mailer.sendDue(lock);
      return stored;
    });
  }
}
