import type { RefundView, ReportLineView, ReportView } from './report.view.js';

/** Sales and refunds share no amount column, so each can be summed without a filter on `kind`. */
export const REPORT_CSV_COLUMNS = [
  'date',
  'kind',
  'saleId',
  'org',
  'store',
  'sku',
  'productName',
  'currency',
  'soldUnits',
  'soldMinor',
  'cancelledUnits',
  'cancelledMinor',
  'netMinor',
  'paidMinor',
  'purchaseId',
  'reference',
  'reason',
  'amountMinor',
] satisfies ('date' | 'kind' | keyof ReportLineView | keyof RefundView)[];

export function csvRows({ date, lines, refundsOwed }: ReportView): object[] {
  return [
    ...lines.map((line) => ({ date, kind: 'sale', ...line })),
    ...refundsOwed.map((refund) => ({ date, kind: 'refund', ...refund })),
  ];
}
