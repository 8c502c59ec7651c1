import { Check, Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { Sale } from '../../catalog/entities/sale.entity.js';
import { Ordinal } from '../../platform/database/columns.js';
import { IS_LIVE, STORED_STATUSES, type StoredStatus } from '../lifecycle.js';

/** Rows are never deleted: Redis learns of every change by following `seq`. */
@Entity('purchases')
@Check('purchases_status_known', `status IN ('${STORED_STATUSES.join("', '")}')`)
@Index('purchases_one_live_a_buyer', ['saleId', 'buyerId'], { unique: true, where: IS_LIVE })
@Index('purchases_by_seq', ['saleId', 'seq'])
@Index('purchases_by_status', ['saleId', 'status', 'ordinal'])
@Index('purchases_by_buyer', ['buyerId', 'ordinal'])
@Index('purchases_by_deadline', ['expiresAt'], { where: `status = 'reserved'` })
@Index('purchases_sold', ['soldBookedAt'], { where: 'sold_booked_at IS NOT NULL' })
@Index('purchases_cancelled', ['cancelBookedAt'], { where: 'cancel_booked_at IS NOT NULL' })
export class Purchase {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'purchases_pkey' })
  id!: string;

  @Ordinal()
  ordinal!: number;

  @Column('uuid')
  @ForeignKey(() => Sale, { name: 'purchases_sale_id_fkey' })
  saleId!: string;

  @Column('bigint')
  seq!: number;

  @Column({ type: 'text', collation: 'C' })
  buyerId!: string;

  @Column('text', { nullable: true })
  email!: string | null;

  @Column('text')
  org!: string;

  @Column('text', { nullable: true })
  store!: string | null;

  @Column('text')
  sku!: string;

  @Column({ type: 'text', collation: 'C' })
  status!: StoredStatus;

  @Column('bigint')
  priceMinor!: number;

  @Column('text')
  currency!: string;

  @Column('timestamptz')
  purchasedAt!: Date;

  @Column('timestamptz', { nullable: true })
  expiresAt!: Date | null;

  @Column('timestamptz', { nullable: true })
  paidAt!: Date | null;

  @Column('timestamptz', { nullable: true })
  cancelledAt!: Date | null;

  @Column('text', { nullable: true })
  paymentReference!: string | null;

  @Column('integer', { default: 1 })
  version!: number;

  /** When it was confirmed, or the start of the first open day if that day had closed. */
  @Column('timestamptz', { nullable: true })
  soldBookedAt!: Date | null;

  /** Likewise for its cancellation, and only if it had been sold. */
  @Column('timestamptz', { nullable: true })
  cancelBookedAt!: Date | null;
}
