import { Injectable } from '@nestjs/common';
import { Config } from '../../platform/config/config.js';
import { Database, only, type Session } from '../../platform/database/database.js';
import { bookedIn } from '../bookings.js';
import type { BusinessDay } from '../calendar.js';
import type { ReportMail } from '../entities/report-mail.entity.js';
import { DAY_COLUMNS } from '../report-reader.js';
import type { SummaryItem } from './summary-letter.js';
import type { Outcome } from './smtp.js';

/** The waits double from 5 s to an hour, so this many last about three days. */
const MAX_DEFERRALS = 80;

const IS_DUE = `status = 'waiting' AND due_at <= now()`;

export interface DueMail extends Pick<ReportMail, 'date' | 'recipient' | 'kind' | 'messageId'> {
  /** For a summary. Null once the buyer has been erased. */
  readonly email: string | null;
  readonly items: SummaryItem[];
}

export type Attempt = DueMail & Outcome;

const INSERT_SUMMARIES = `
  INSERT INTO report_mails (date, recipient, kind)
  SELECT $1, id, 'summary' FROM (
    SELECT DISTINCT ON (buyer_id) id FROM purchases
    WHERE (${bookedIn('sold_booked_at')} OR ${bookedIn('cancel_booked_at')}) AND email IS NOT NULL
    ORDER BY buyer_id, ordinal DESC) latest
  ORDER BY id`;

// A buyer's purchases are found by buyer and only then by time, or a busy day is scanned for each.
const SELECT_DUE = `
  SELECT to_char(m.date, 'YYYY-MM-DD') AS date, m.recipient, m.kind, m.message_id AS "messageId",
    buyer.email, (
      SELECT coalesce(json_agg(item ORDER BY at), '[]') FROM (
        SELECT event, at, p.id AS "purchaseId", line.product_name AS "productName",
          p.price_minor AS "priceMinor", p.currency
        FROM purchases p
          JOIN report_lines line ON (line.date, line.org, line.sale_id) = (r.date, p.org, p.sale_id),
          LATERAL (VALUES ('Bought', sold_booked_at), ('Cancelled', cancel_booked_at)) e (event, at)
        WHERE p.buyer_id = buyer.buyer_id AND ${bookedIn('at', 'r.starts_at', 'r.ends_at')}) item
    ) AS items
  FROM (SELECT * FROM report_mails WHERE ${IS_DUE} ORDER BY due_at LIMIT $1) m
    JOIN reports r USING (date)
    LEFT JOIN purchases buyer ON buyer.id = CASE m.kind WHEN 'summary' THEN m.recipient::uuid END`;

// A mail that met an outage keeps waiting at the back, so it cannot hold up the others.
const RECORD = `
  UPDATE report_mails m SET reply_code = a.reply_code,
    status = CASE WHEN a.result IN ('sent', 'undeliverable') THEN a.result
      WHEN a.result = 'deferred' AND deferrals >= ${MAX_DEFERRALS} THEN 'undeliverable'
      ELSE 'waiting' END,
    deferrals = deferrals + (a.result = 'deferred')::int,
    due_at = now() + (a.result = 'deferred')::int * least(5 * 2 ^ deferrals, 3600) * interval '1 s'
  FROM unnest($1::date[], $2::text[], $3::text[], $4::int[]) a (date, recipient, result, reply_code)
  WHERE (m.date, m.recipient) = (a.date, a.recipient)
  RETURNING m.status`;

/** Who is owed a mail for which day, and what became of it. */
@Injectable()
export class MailQueue {
  constructor(
    private readonly database: Database,
    private readonly config: Config,
  ) {}

  /** Call it in the report's transaction. Days without SMTP_URL owe no mail, then or later. */
  async announce(tx: Session, date: string): Promise<void> {
    if (!this.config.SMTP_URL) return;
    await tx.query('INSERT INTO report_mailings (date) VALUES ($1)', [date]);
    await tx.query(
      `INSERT INTO report_mails (date, recipient, kind)
       SELECT DISTINCT ON (lower(address)) $1::date, address, 'report' FROM unnest($2::text[]) address`,
      [date, this.config.REPORT_RECIPIENTS ?? []],
    );
  }

  /** Gives each buyer of the oldest announced day their row. False when no day is left. */
  async addSummaries(tx: Session): Promise<boolean> {
    const [day] = await tx.query<BusinessDay>(
      `DELETE FROM report_mailings m USING reports r
       WHERE m.date = r.date AND m.date = (SELECT min(date) FROM report_mailings)
       RETURNING ${DAY_COLUMNS}`,
    );
    if (day) await tx.query(INSERT_SUMMARIES, [day.date, day.from, day.to]);
    return day !== undefined;
  }

  async hasDue(): Promise<boolean> {
    if (!this.config.SMTP_URL) return false;
    const rows = await this.database.query(
      `(SELECT FROM report_mailings LIMIT 1)
       UNION ALL (SELECT FROM report_mails WHERE ${IS_DUE} ORDER BY due_at LIMIT 1)`,
    );
    return rows.length > 0;
  }

  async countWaiting(): Promise<number> {
    const sql = `SELECT count(*) FROM report_mails WHERE status = 'waiting'`;
    return only(await this.database.query<{ count: number }>(sql)).count;
  }

  due(tx: Session, limit: number): Promise<DueMail[]> {
    return tx.query(SELECT_DUE, [limit]);
  }

  /** Gives the number of mails that are now given up. */
  async record(tx: Session, attempts: Attempt[]): Promise<number> {
    const fields = ['date', 'recipient', 'result', 'replyCode'] as const;
    const columns = fields.map((field) => attempts.map((attempt) => attempt[field]));
    const rows = await tx.query<Pick<ReportMail, 'status'>>(RECORD, columns);
    return rows.filter(({ status }) => status === 'undeliverable').length;
  }
}
