import type { StreamableFile } from '@nestjs/common';
import { Caller } from '../../auth/caller.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { csvFile } from '../../platform/http/csv.js';
import { notFound, type Refusal } from '../../platform/http/refusal.js';
import { REPORT_CSV_COLUMNS, csvRows } from '../report-csv.js';
import { ReportReader, sliceOf } from '../report-reader.js';
import type { ReportView } from '../report.view.js';

const NO_SUCH_REPORT = notFound('report');

export class GetReport extends Message<ReportView | StreamableFile | Refusal, Caller> {
  constructor(
    readonly date: string,
    readonly asCsv: boolean,
  ) {
    super();
  }
}

@Handles(GetReport)
export class GetReportHandler {
  constructor(private readonly reports: ReportReader) {}

  async execute({ date, asCsv }: GetReport, caller: Caller) {
    const report = await this.reports.find(sliceOf(caller), date);
    if (!report) return NO_SUCH_REPORT;
    return asCsv ? csvFile(`report-${date}`, REPORT_CSV_COLUMNS, [csvRows(report)]) : report;
  }
}
