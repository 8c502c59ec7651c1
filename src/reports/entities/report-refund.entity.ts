import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Report } from './report.entity.js';

const KEY = { primaryKeyConstraintName: 'report_refunds_pkey' };

/** A payment that was refused that day. */
@Entity('report_refunds')
export class ReportRefund {
  @PrimaryColumn('date', KEY)
  @ForeignKey(() => Report, { name: 'report_refunds_date_fkey' })
  date!: string;

  @PrimaryColumn('text', KEY)
  org!: string;

  @PrimaryColumn('uuid', KEY)
  purchaseId!: string;

  @PrimaryColumn('text', KEY)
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
