import {
  Check,
  Column,
  Entity,
  Index,
  JoinColumn,
  ManyToOne,
  PrimaryGeneratedColumn,
  type Relation,
} from 'typeorm';
import { Ordinal } from '../../platform/database/columns.js';
import { Product } from './product.entity.js';

export const MAX_STOCK = 1_000_000;

@Entity('sales')
@Check('sales_never_oversold', 'reserved + confirmed <= stock')
@Index('sales_in_order', ['ordinal'])
@Index('sales_by_org', ['org', 'ordinal'])
@Index('sales_by_store', ['org', 'store', 'ordinal'])
@Index('sales_by_product', ['productId'])
@Index('sales_by_end', ['endsAt'])
@Index('sales_by_finish', ['finishesAt'])
export class Sale {
  @PrimaryGeneratedColumn('uuid', { primaryKeyConstraintName: 'sales_pkey' })
  id!: string;

  @Ordinal()
  ordinal!: number;

  @Column('uuid')
  productId!: string;

  @ManyToOne(() => Product, { nullable: false })
  @JoinColumn({ name: 'product_id', foreignKeyConstraintName: 'sales_product_id_fkey' })
  product!: Relation<Product>;

  @Column('text')
  org!: string;

  @Column('text', { nullable: true })
  store!: string | null;

  @Column('integer')
  stock!: number;

  @Column('bigint')
  priceMinor!: number;

  @Column('bigint', { nullable: true })
  listPriceMinor!: number | null;

  @Column('text')
  currency!: string;

  @Column('timestamptz')
  startsAt!: Date;

  @Column('timestamptz')
  endsAt!: Date;

  /** The later of `endsAt` and the last edit: Redis may take wins until it hears of an early end. */
  @Column('timestamptz')
  finishesAt!: Date;

  @Column('integer', { nullable: true })
  holdSeconds!: number | null;

  @Column('boolean', { default: false })
  paused!: boolean;

  @Column('boolean')
  published!: boolean;

  /** It had opened by its last edit, so moving the start does not allow a higher price. */
  @Column('boolean', { default: false })
  hadOpened!: boolean;

  /** Grows with every change to the sale or its purchases. Redis follows it. */
  @Column('bigint', { default: 1 })
  seq!: number;

  /** Counted by a trigger on purchases, like `confirmed`, so that no writer can dodge the check. */
  @Column('integer', { default: 0 })
  reserved!: number;

  @Column('integer', { default: 0 })
  confirmed!: number;
}
