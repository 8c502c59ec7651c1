import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Erasure finds a buyer's undelivered webhooks without reading the whole backlog. */
export class WebhooksByBuyer1799020800000 implements MigrationInterface {
  // Every sale writes to the outbox, and only a build outside a transaction lets that go on.
  readonly transaction = false;

  async up(runner: QueryRunner): Promise<void> {
    // A build that was cut short leaves an invalid index behind.
    await runner.query('DROP INDEX CONCURRENTLY IF EXISTS outbox_webhooks_by_buyer');
    await runner.query(`
      CREATE INDEX CONCURRENTLY outbox_webhooks_by_buyer ON outbox ((payload #>> '{data,buyerId}'))
        WHERE topic = 'webhook'`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX outbox_webhooks_by_buyer');
  }
}
