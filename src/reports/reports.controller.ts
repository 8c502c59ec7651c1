import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CurrentCaller, Roles } from '../auth/access.js';
import { ADMIN, Caller, STAFF } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { WantsCsv } from '../platform/http/csv.js';
import { Unhurried } from '../platform/http/deadline.guard.js';
import { Operation } from '../platform/http/operation.js';
import { PageQuery } from '../platform/http/page.js';
import { validated } from '../platform/http/validation.js';
import { GetReport } from './queries/get-report.js';
import { ListReports } from './queries/list-reports.js';
import { ReportPath } from './report.dto.js';
import { ReportView } from './report.view.js';

@ApiTags('Reports')
@Controller('v1/reports')
export class ReportsController {
  constructor(private readonly bus: Bus) {}

  @Get()
  @Roles(STAFF, ADMIN)
  @Operation('List the reports, newest first. Staff see their own sales', {
    lists: ReportView,
    csv: true,
  })
  listReports(
    @Query(validated) page: PageQuery,
    @WantsCsv() asCsv: boolean,
    @CurrentCaller() caller: Caller,
  ) {
    return this.bus.execute(new ListReports(page, asCsv), caller);
  }

  @Get(':date')
  @Roles(STAFF, ADMIN)
  @Unhurried()
  @Operation("Read one business day's report", { returns: ReportView, csv: true })
  getReport(
    @Param(validated) { date }: ReportPath,
    @WantsCsv() asCsv: boolean,
    @CurrentCaller() caller: Caller,
  ) {
    return this.bus.execute(new GetReport(date, asCsv), caller);
  }
}
