import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Erasure finds a buyer's undelivered webhooks without reading the whole backlog. */
export class WebhooksByBuyer1799020800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE INDEX outbox_webhooks_by_buyer ON outbox ((payload #>> '{data,buyerId}'))
        WHERE topic = 'webhook'`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX outbox_webhooks_by_buyer');
  }
}
