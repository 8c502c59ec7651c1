import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One business day. Postgres refuses to change or delete it, its lines or its refunds. */
@Entity('reports')
export class Report {
  @PrimaryColumn('date', { primaryKeyConstraintName: 'reports_pkey' })
  date!: string;

  @Column('timestamptz')
  startsAt!: Date;

  @Column('timestamptz')
  endsAt!: Date;

  @Column('timestamptz', { default: () => 'now()' })
  createdAt!: Date;
}
