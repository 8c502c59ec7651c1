import { stringify } from 'csv-stringify/sync';
import { DateTime } from 'luxon';
import type { SendMailOptions } from 'nodemailer';
import { SPREADSHEET_CSV } from '../../platform/http/csv.js';
import { REPORT_CSV_COLUMNS, csvRows } from '../report-csv.js';
import type { RefundView, ReportLineView, ReportView } from '../report.view.js';
import { letter, type Table } from './letter.js';
import { formatMoney } from './money.js';

/** Mail programs cut a long body short. The attachment has every row. */
const MAX_ROWS = 100;

const FIGURES = ['Units sold', 'Sold', 'Units cancelled', 'Cancelled', 'Net', 'Paid'];

/** The whole shop's day, for REPORT_RECIPIENTS. */
export function reportLetter(report: ReportView, zone: string): SendMailOptions {
  const { date, from, to, lines, refundsOwed } = report;
  const local = (time: Date) => DateTime.fromJSDate(time, { zone }).toFormat('yyyy-MM-dd HH:mm');
  const paragraphs = [
    `From ${local(from)} to ${local(to)}, ${zone}.`,
    ...(lines.length === 0 ? ['Nothing was sold, cancelled or paid.'] : []),
  ];
  const tables = [totals(lines), shortened(sales(lines)), shortened(refunds(refundsOwed))];
  const csv = stringify(csvRows(report), { ...SPREADSHEET_CSV, columns: REPORT_CSV_COLUMNS });
  return {
    ...letter(`Sales report for ${date}`, paragraphs, tables),
    attachments: [
      {
        filename: `report-${date}.csv`,
        contentType: 'text/csv; charset=utf-8',
        content: Buffer.from(csv),
      },
    ],
  };
}

function totals(lines: ReportLineView[]): Table {
  const currencies = [...new Set(lines.map(({ currency }) => currency))].sort();
  const rows = currencies.map((currency) => {
    const inCurrency = lines.filter((line) => line.currency === currency);
    return [currency, ...figures(inCurrency, currency)];
  });
  return { title: 'Totals', columns: ['Currency', ...FIGURES], rows };
}

function sales(lines: ReportLineView[]): Table {
  const rows = lines.map((line) => [
    `${line.productName} (${line.sku})`,
    seller(line),
    ...figures([line], line.currency),
  ]);
  return { title: 'Sales', columns: ['Product', 'Seller', ...FIGURES], rows };
}

function refunds(owed: RefundView[]): Table {
  const rows = owed.map((refund) => [
    refund.reference,
    seller(refund),
    formatMoney(refund.amountMinor, refund.currency),
    refund.reason,
  ]);
  return { title: 'Refunds owed', columns: ['Payment', 'Seller', 'Amount', 'Reason'], rows };
}

function figures(lines: ReportLineView[], currency: string): string[] {
  const sum = (field: keyof ReportLineView & `${string}${'Units' | 'Minor'}`) =>
    lines.reduce((total, line) => total + line[field], 0);
  return [
    sum('soldUnits').toLocaleString('en'),
    formatMoney(sum('soldMinor'), currency),
    sum('cancelledUnits').toLocaleString('en'),
    formatMoney(sum('cancelledMinor'), currency),
    formatMoney(sum('netMinor'), currency),
    formatMoney(sum('paidMinor'), currency),
  ];
}

function seller({ org, store }: ReportLineView | RefundView): string {
  return store === null ? org : `${org}, ${store}`;
}

function shortened(table: Table): Table {
  if (table.rows.length <= MAX_ROWS) return table;
  const title = `${table.title}: the first ${MAX_ROWS} of ${table.rows.length} in the attachment`;
  return { ...table, title, rows: table.rows.slice(0, MAX_ROWS) };
}
