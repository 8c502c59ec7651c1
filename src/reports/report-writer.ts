import { Injectable } from '@nestjs/common';
import type { HeldLock } from '../lock/locks.js';
import { Database, only } from '../platform/database/database.js';
import { closeBooks } from '../purchases/books.js';
import { Tick } from '../purchases/settlement/tick.js';
import { WHOLE_DAY_DEADLINE_MS, bookedIn } from './bookings.js';
import { Calendar, type BusinessDay } from './calendar.js';
import { MailQueue } from './mail/mail-queue.js';
import { DAY_COLUMNS } from './report-reader.js';

const INSERT_REPORT = 'INSERT INTO reports (date, starts_at, ends_at) VALUES ($1, $2, $3)';

const INSERT_LINES = `
  WITH sold AS (
    SELECT sale_id, count(*) AS units, sum(price_minor) AS minor FROM purchases
    WHERE ${bookedIn('sold_booked_at')} GROUP BY sale_id
  ), cancelled AS (
    SELECT sale_id, count(*) AS units, sum(price_minor) AS minor FROM purchases
    WHERE ${bookedIn('cancel_booked_at')} GROUP BY sale_id
  ), paid AS (
    SELECT sale_id, sum(amount_minor) AS minor FROM payments JOIN purchases ON id = purchase_id
    WHERE ${bookedIn('booked_at')} AND outcome = 'accepted' GROUP BY sale_id
  )
  INSERT INTO report_lines (date, org, sale_id, store, sku, product_name, currency,
    sold_units, sold_minor, cancelled_units, cancelled_minor, paid_minor)
  SELECT $1, s.org, s.id, s.store, product.sku, product.name, s.currency,
    coalesce(sold.units, 0), coalesce(sold.minor, 0),
    coalesce(cancelled.units, 0), coalesce(cancelled.minor, 0), coalesce(paid.minor, 0)
  FROM sold FULL JOIN cancelled USING (sale_id) FULL JOIN paid USING (sale_id)
    JOIN sales s ON s.id = sale_id JOIN products product ON product.id = s.product_id`;

const INSERT_REFUNDS = `
  INSERT INTO report_refunds (date, org, purchase_id, reference, sale_id, store, reason,
    amount_minor, currency)
  SELECT $1, p.org, p.id, reference, p.sale_id, p.store, outcome, amount_minor, payments.currency
  FROM payments JOIN purchases p ON p.id = purchase_id
  WHERE ${bookedIn('booked_at')} AND outcome <> 'accepted'`;

/** Turns each business day that has ended into its report, oldest first. */
@Injectable()
export class ReportWriter {
  constructor(
    private readonly database: Database,
    private readonly calendar: Calendar,
    private readonly tick: Tick,
    private readonly mails: MailQueue,
  ) {}

  /** The oldest day that has ended and has no report, unless it is later than `lastDate`. */
  async dueDay(lastDate?: string): Promise<BusinessDay | undefined> {
    const day = await this.firstUnreportedDay();
    const isWanted = lastDate === undefined || day.date <= lastDate;
    return isWanted && (await this.hasEnded(day)) ? day : undefined;
  }

  /** On Postgres's clock, which stamps the bookings. A replica's may be minutes out. */
  async hasEnded({ to }: BusinessDay): Promise<boolean> {
    const sql = 'SELECT now() >= $1 AS ended';
    return only(await this.database.query<{ ended: boolean }>(sql, [to])).ended;
  }

  /** Stores one report and gives its date, if one is due. */
  async writeNext(lock: HeldLock, lastDate?: string): Promise<string | undefined> {
    const due = await this.dueDay(lastDate);
    if (!due) return undefined;
    await this.tick.settleAll();
    // Apart from the sums, because every winner waits while the books close.
    await lock.transaction((tx) => closeBooks(tx, due.to));

    // Before the first report, a win that was just settled may belong to an even earlier day.
    const { date, from, to } = await this.firstUnreportedDay();
    await lock.transaction(async (tx) => {
      for (const sql of [INSERT_REPORT, INSERT_LINES, INSERT_REFUNDS]) {
        await tx.query(sql, [date, from, to]);
      }
      await this.mails.announce(tx, date);
    }, WHOLE_DAY_DEADLINE_MS);
    return date;
  }

  private async firstUnreportedDay(): Promise<BusinessDay> {
    const [latest] = await this.database.query<BusinessDay>(
      `SELECT ${DAY_COLUMNS} FROM reports r ORDER BY r.date DESC LIMIT 1`,
    );
    if (latest) return this.calendar.dayAfter(latest);

    const opening = await this.database.query<{ at: Date }>(
      `SELECT least(opened_at, (SELECT min(sold_booked_at) FROM purchases),
         (SELECT min(booked_at) FROM payments)) AS at FROM books`,
    );
    return this.calendar.dayAround(only(opening).at);
  }
}
