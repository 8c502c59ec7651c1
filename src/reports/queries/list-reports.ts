import type { StreamableFile } from '@nestjs/common';
import { Caller } from '../../auth/caller.js';
import { Handles, Message } from '../../platform/bus/message.js';
import { csvFile } from '../../platform/http/csv.js';
import { PageQuery, pageOf, withoutOrdinal, type Page } from '../../platform/http/page.js';
import { REPORT_CSV_COLUMNS, csvRows } from '../report-csv.js';
import { ReportReader, sliceOf, type ListedReport, type Slice } from '../report-reader.js';
import type { ReportView } from '../report.view.js';

const EXPORT_PAGE_SIZE = 10;

export class ListReports extends Message<Page<ReportView> | StreamableFile, Caller> {
  constructor(
    readonly page: PageQuery,
    readonly asCsv: boolean,
  ) {
    super();
  }
}

@Handles(ListReports)
export class ListReportsHandler {
  constructor(private readonly reports: ReportReader) {}

  async execute({ page, asCsv }: ListReports, caller: Caller) {
    const slice = sliceOf(caller);
    if (asCsv) return csvFile('reports', REPORT_CSV_COLUMNS, this.everyRow(slice));
    const reports = await this.reports.before(slice, page.cursor, page.limit + 1);
    return pageOf(reports, page, withoutOrdinal);
  }

  private async *everyRow(slice: Slice) {
    let reports: ListedReport[] = [];
    do {
      reports = await this.reports.before(slice, reports.at(-1)?.ordinal, EXPORT_PAGE_SIZE);
      yield* reports.map(csvRows);
    } while (reports.length === EXPORT_PAGE_SIZE);
  }
}
