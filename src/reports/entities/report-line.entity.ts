import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Report } from './report.entity.js';

/** One sale's totals for a day, with the product as it was named then. */
@Entity('report_lines')
export class ReportLine {
  @PrimaryColumn('date', { primaryKeyConstraintName: 'report_lines_pkey' })
  @ForeignKey(() => Report, { name: 'report_lines_date_fkey' })
  date!: string;

  @PrimaryColumn('text', { primaryKeyConstraintName: 'report_lines_pkey' })
  org!: string;

  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'report_lines_pkey' })
  saleId!: string;

  @Column('text', { nullable: true })
  store!: string | null;

  @Column('text')
  sku!: string;

  @Column('text')
  productName!: string;

  @Column('text')
  currency!: string;

  @Column('integer')
  soldUnits!: number;

  @Column('bigint')
  soldMinor!: number;

  @Column('integer')
  cancelledUnits!: number;

  @Column('bigint')
  cancelledMinor!: number;

  @Column('bigint')
  paidMinor!: number;
}
