import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Reports1798934400000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE fences (
        name text PRIMARY KEY,
        number bigint NOT NULL,
        released boolean NOT NULL
      );

      CREATE TABLE reports (
        date date PRIMARY KEY,
        starts_at timestamptz NOT NULL,
        ends_at timestamptz NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now()
      );

      CREATE TABLE report_lines (
        date date REFERENCES reports,
        org text,
        sale_id uuid,
        store text,
        sku text NOT NULL,
        product_name text NOT NULL,
        currency text NOT NULL,
        sold_units integer NOT NULL,
        sold_minor bigint NOT NULL,
        cancelled_units integer NOT NULL,
        cancelled_minor bigint NOT NULL,
        paid_minor bigint NOT NULL,
        PRIMARY KEY (date, org, sale_id)
      );

      CREATE TABLE report_refunds (
        date date REFERENCES reports,
        org text,
        purchase_id uuid,
        reference text,
        sale_id uuid NOT NULL,
        store text,
        reason text NOT NULL,
        amount_minor bigint NOT NULL,
        currency text NOT NULL,
        PRIMARY KEY (date, org, purchase_id, reference)
      );

      CREATE FUNCTION refuse_report_change() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        RAISE 'A stored report never changes';
      END $$;
      CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON reports
        EXECUTE FUNCTION refuse_report_change();
      CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON report_lines
        EXECUTE FUNCTION refuse_report_change();
      CREATE TRIGGER immutable BEFORE UPDATE OR DELETE ON report_refunds
        EXECUTE FUNCTION refuse_report_change();

      CREATE TABLE report_mailings (date date PRIMARY KEY REFERENCES reports);

      CREATE TABLE report_mails (
        date date,
        recipient text COLLATE "C",
        kind text NOT NULL,
        message_id uuid NOT NULL DEFAULT gen_random_uuid(),
        status text NOT NULL DEFAULT 'waiting',
        due_at timestamptz NOT NULL DEFAULT now(),
        deferrals integer NOT NULL DEFAULT 0,
        reply_code integer,
        PRIMARY KEY (date, recipient)
      );
      CREATE INDEX report_mails_due ON report_mails (due_at) WHERE status = 'waiting';
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE report_mails, report_mailings, report_refunds, report_lines, reports, fences;
      DROP FUNCTION refuse_report_change;
    `);
  }
}
