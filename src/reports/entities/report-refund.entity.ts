import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Report } from './report.entity.js';

/** A payment that was refused that day. */
@Entity('report_refunds')
export class ReportRefund {
  @PrimaryColumn('date', { primaryKeyConstraintName: 'report_refunds_pkey' })
  @ForeignKey(() => Report, { name: 'report_refunds_date_fkey' })
  date!: string;

  @PrimaryColumn('text', { primaryKeyConstraintName: 'report_refunds_pkey' })
  org!: string;

  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'report_refunds_pkey' })
  purchaseId!: string;

  @PrimaryColumn('text', { primaryKeyConstraintName: 'report_refunds_pkey' })
  reference!: string;

  @Column('text', { nullable: true })
  store!: string | null;

  @Column('uuid')
  saleId!: string;

  @Column('text')
  reason!: string;

  @Column('bigint')
  amountMinor!: number;

  @Column('text')
  currency!: string;
}
