import { Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Report } from './report.entity.js';

/** A day whose buyers have no mail rows yet. There may be a million, so the report does not wait. */
@Entity('report_mailings')
export class ReportMailing {
  @PrimaryColumn('date', { primaryKeyConstraintName: 'report_mailings_pkey' })
  @ForeignKey(() => Report, { name: 'report_mailings_date_fkey' })
  date!: string;
}
