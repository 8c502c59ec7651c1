import { Injectable } from '@nestjs/common';
import { ADMIN, type Caller } from '../auth/caller.js';
import { Database } from '../platform/database/database.js';
import type { ReportView } from './report.view.js';

/** Selects a `BusinessDay` from the table under the alias `r`. */
export const DAY_COLUMNS = `to_char(r.date, 'YYYY-MM-DD') AS date,
  r.starts_at AS "from", r.ends_at AS "to"`;

/** The part of a report that somebody may see. */
export type Slice = 'everything' | Pick<Caller, 'org' | 'store'>;

export function sliceOf(caller: Caller): Slice {
  return caller.has(ADMIN) ? 'everything' : caller;
}

const IN_SLICE = 'date = r.date AND ($1 OR org = $2 AND ($3::text IS NULL OR store = $3))';

const REPORT_COLUMNS = `${DAY_COLUMNS},
  (SELECT coalesce(json_agg(line ORDER BY org, "productName", "saleId"), '[]') FROM (
    SELECT sale_id AS "saleId", org, store, sku, product_name AS "productName", currency,
      sold_units AS "soldUnits", sold_minor AS "soldMinor",
      cancelled_units AS "cancelledUnits", cancelled_minor AS "cancelledMinor",
      sold_minor - cancelled_minor AS "netMinor", paid_minor AS "paidMinor"
    FROM report_lines WHERE ${IN_SLICE}) line) AS lines,
  (SELECT coalesce(json_agg(refund ORDER BY org, "saleId", "purchaseId", reference), '[]') FROM (
    SELECT sale_id AS "saleId", org, store, purchase_id AS "purchaseId", reference, reason,
      amount_minor AS "amountMinor", currency
    FROM report_refunds WHERE ${IN_SLICE}) refund) AS "refundsOwed"`;

/** A day of very many sales or refunds is one large row. */
const DEADLINE_MS = 20_000;

/** `ordinal` counts days from 1970. */
export type ListedReport = ReportView & { ordinal: number };

@Injectable()
export class ReportReader {
  constructor(private readonly database: Database) {}

  async find(slice: Slice, date: string): Promise<ReportView | undefined> {
    const sql = `SELECT ${REPORT_COLUMNS} FROM reports r WHERE r.date = $4`;
    const [report] = await this.select<ReportView>(sql, slice, date);
    return report;
  }

  /** Newest first. */
  before(slice: Slice, ordinal: number | undefined, limit: number): Promise<ListedReport[]> {
    const sql = `
      SELECT ${REPORT_COLUMNS}, r.date - date 'epoch' AS ordinal FROM reports r
      WHERE $4::bigint IS NULL OR r.date - date 'epoch' < $4 ORDER BY r.date DESC LIMIT $5`;
    return this.select(sql, slice, ordinal, limit);
  }

  private select<Row>(sql: string, slice: Slice, ...rest: unknown[]): Promise<Row[]> {
    const scope = slice === 'everything' ? [true, null, null] : [false, slice.org, slice.store];
    return this.database.query(sql, [...scope, ...rest], DEADLINE_MS);
  }
}
