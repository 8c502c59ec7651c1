import { Check, Column, Entity, PrimaryColumn } from 'typeorm';

/** One row, which says how far the accounts are closed. */
@Entity('books')
@Check('books_single_row', 'id')
export class Books {
  @PrimaryColumn('boolean', { primaryKeyConstraintName: 'books_pkey', default: true })
  id!: boolean;

  @Column('timestamptz', { default: () => 'now()' })
  openedAt!: Date;

  /** Nothing more will be booked before this time. */
  @Column('timestamptz', { nullable: true })
  closedUntil!: Date | null;
}
