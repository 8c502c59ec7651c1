import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

@Entity('outbox')
@Index('outbox_due', ['topic', 'dueAt'])
@Index('outbox_webhooks_by_buyer', { synchronize: false })
export class OutboxMessage {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'outbox_pkey' })
  id!: string;

  @Column('text')
  topic!: string;

  @Column('json')
  payload!: unknown;

  @Column('timestamptz', { default: () => 'now()' })
  createdAt!: Date;

  /** When the relay may next take it. Null once it has been given up. */
  @Column('timestamptz', { nullable: true })
  dueAt!: Date | null;

  @Column('integer', { default: 0 })
  attempts!: number;

  @Column('text', { nullable: true })
  lastError!: string | null;
}
