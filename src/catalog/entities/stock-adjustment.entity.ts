import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Sale } from './sale.entity.js';

@Entity('stock_adjustments')
export class StockAdjustment {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'stock_adjustments_pkey' })
  @ForeignKey(() => Sale, { name: 'stock_adjustments_sale_id_fkey' })
  saleId!: string;

  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'stock_adjustments_pkey' })
  id!: string;

  @Column('integer')
  delta!: number;

  @Column('timestamptz', { default: () => 'now()' })
  createdAt!: Date;
}
