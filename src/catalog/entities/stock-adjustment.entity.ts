import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Sale } from './sale.entity.js';

const KEY = { primaryKeyConstraintName: 'stock_adjustments_pkey' };

@Entity('stock_adjustments')
export class StockAdjustment {
  @PrimaryColumn('uuid', KEY)
  @ForeignKey(() => Sale, { name: 'stock_adjustments_sale_id_fkey' })
  saleId!: string;

  @PrimaryColumn('uuid', KEY)
  id!: string;

  @Column('integer')
  delta!: number;

  @Column('timestamptz', { default: () => 'now()' })
  createdAt!: Date;
}
