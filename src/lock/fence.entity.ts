import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A lock's latest fencing number. It is kept in Postgres, so it grows whatever Redis forgets. */
@Entity('fences')
export class Fence {
  @PrimaryColumn('text', { primaryKeyConstraintName: 'fences_pkey' })
  name!: string;

  @Column('bigint')
  number!: number;

  /** False while its holder works, and after one that never finished. */
  @Column('boolean')
  released!: boolean;
}
