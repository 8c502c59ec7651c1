import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import type { PaymentRefusalCode } from '../lifecycle.js';
import { Purchase } from './purchase.entity.js';

/** What became of one payment reference. It is written once and never changed. */
@Entity('payments')
@Index('payments_booked', ['bookedAt'])
export class Payment {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'payments_pkey' })
  @ForeignKey(() => Purchase, { name: 'payments_purchase_id_fkey' })
  purchaseId!: string;

  @PrimaryColumn('text', { primaryKeyConstraintName: 'payments_pkey' })
  reference!: string;

  /** Anything but `accepted` means that a refund is owed. */
  @Column('text')
  outcome!: 'accepted' | PaymentRefusalCode;

  @Column('bigint')
  amountMinor!: number;

  @Column('text')
  currency!: string;

  @Column('timestamptz')
  bookedAt!: Date;
}
