import { Injectable } from '@nestjs/common';
import { OutboxBacklog } from '../outbox/outbox-backlog.js';
import { Subscriptions } from '../outbox/subscriptions.js';
import { Database, only } from '../platform/database/database.js';
import { SettleQueue } from '../purchases/settlement/settle-queue.js';
import { by, gauge, type Family } from './family.js';

/** How far the background work is behind, read from the stores. */
@Injectable()
export class BacklogMetrics {
  constructor(
    private readonly backlog: OutboxBacklog,
    private readonly subscriptions: Subscriptions,
    private readonly settleQueue: SettleQueue,
    private readonly database: Database,
  ) {}

  async outbox(): Promise<Family[]> {
    const empty = { waiting: 0, failed: 0, oldestWaitingSeconds: 0 };
    const topics = new Map(this.subscriptions.topics.map(({ name }) => [name, empty]));
    for (const backlog of await this.backlog.byTopic()) topics.set(backlog.topic, backlog);
    const figure = (field: keyof typeof empty) => by('topic', topics, (topic) => topic[field]);
    return [
      gauge('outbox_waiting', 'Messages still to be delivered.', figure('waiting')),
      gauge('outbox_failed', 'Messages given up until an operator retries.', figure('failed')),
      gauge(
        'outbox_oldest_age_seconds',
        'Age of the oldest waiting message.',
        figure('oldestWaitingSeconds'),
      ),
    ];
  }

  async queue(): Promise<Family[]> {
    const ageSeconds = (await this.settleQueue.oldestWaitingMs()) / 1000;
    return [gauge('queue_oldest_age_seconds', 'Age of the oldest waiting settle job.', ageSeconds)];
  }

  async report(): Promise<Family[]> {
    const rows = await this.database.query<{ until: Date }>(
      'SELECT coalesce((SELECT max(ends_at) FROM reports), opened_at) AS until FROM books',
    );
    const help = 'End of the last day reported; before any report, when the database was set up.';
    return [gauge('last_report_timestamp_seconds', help, only(rows).until.getTime() / 1000)];
  }
}
