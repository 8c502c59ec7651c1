import { Column, Entity, Generated, Index, PrimaryColumn } from 'typeorm';

/** One recipient's mail for one day. It holds no buyer's id or address, so erasure has none to find. */
@Entity('report_mails')
@Index('report_mails_due', ['dueAt'], { where: `status = 'waiting'` })
export class ReportMail {
  @PrimaryColumn('date', { primaryKeyConstraintName: 'report_mails_pkey' })
  date!: string;

  /** For a report, one of REPORT_RECIPIENTS. For a summary, the id of a purchase by that buyer. */
  @PrimaryColumn({ type: 'text', collation: 'C', primaryKeyConstraintName: 'report_mails_pkey' })
  recipient!: string;

  @Column('text')
  kind!: 'report' | 'summary';

  @Column('uuid')
  @Generated('uuid')
  messageId!: string;

  @Column('text', { default: 'waiting' })
  status!: 'waiting' | 'sent' | 'undeliverable';

  @Column('timestamptz', { default: () => 'now()' })
  dueAt!: Date;

  @Column('integer', { default: 0 })
  deferrals!: number;

  /** Of the server's latest refusal. Its text would repeat the address. */
  @Column('integer', { nullable: true })
  replyCode!: number | null;
}
