import { Module } from '@nestjs/common';
import { ScheduleModule } from '@nestjs/schedule';
import { TypeOrmModule } from '@nestjs/typeorm';
import { LockModule } from '../lock/lock.module.js';
import { PurchasesModule } from '../purchases/purchases.module.js';
import { Calendar } from './calendar.js';
import { ReportLine } from './entities/report-line.entity.js';
import { ReportMail } from './entities/report-mail.entity.js';
import { ReportMailing } from './entities/report-mailing.entity.js';
import { ReportRefund } from './entities/report-refund.entity.js';
import { Report } from './entities/report.entity.js';
import { MailQueue } from './mail/mail-queue.js';
import { Mailer } from './mail/mailer.js';
import { NightlyJob } from './nightly-job.js';
import { GetReportHandler } from './queries/get-report.js';
import { ListReportsHandler } from './queries/list-reports.js';
import { ReportReader } from './report-reader.js';
import { ReportSchedule } from './report-schedule.js';
import { ReportWriter } from './report-writer.js';
import { ReportsController } from './reports.controller.js';

@Module({
  imports: [
    TypeOrmModule.forFeature([Report, ReportLine, ReportRefund, ReportMailing, ReportMail]),
    ScheduleModule.forRoot(),
    LockModule,
    PurchasesModule,
  ],
  controllers: [ReportsController],
  providers: [
    GetReportHandler,
    ListReportsHandler,
    Calendar,
    MailQueue,
    Mailer,
    NightlyJob,
    ReportReader,
    ReportSchedule,
    ReportWriter,
  ],
})
export class ReportsModule {}
