import { Injectable } from '@nestjs/common';
import { Database, only } from '../platform/database/database.js';

const DEADLINE_MS = 60_000;

export interface TopicBacklog {
  readonly topic: string;
  /** Still to be delivered, the retrying ones included. */
  readonly waiting: number;
  readonly retrying: number;
  /** Given up, and kept until an operator retries them. */
  readonly failed: number;
  readonly oldestWaitingSeconds: number;
  readonly lastError: string | null;
}

/** The operator's view of the outbox. */
@Injectable()
export class OutboxBacklog {
  constructor(private readonly database: Database) {}

  byTopic(): Promise<TopicBacklog[]> {
    return this.database.query(
      `SELECT topic,
         count(due_at) AS waiting,
         count(due_at) FILTER (WHERE last_error IS NOT NULL) AS retrying,
         count(*) - count(due_at) AS failed,
         coalesce(extract(epoch FROM now() - min(created_at) FILTER (WHERE due_at IS NOT NULL)), 0)
           ::float8 AS "oldestWaitingSeconds",
         (SELECT last_error FROM outbox latest
          WHERE latest.topic = outbox.topic AND last_error IS NOT NULL
          ORDER BY created_at DESC LIMIT 1) AS "lastError"
       FROM outbox GROUP BY topic ORDER BY topic`,
      [],
      DEADLINE_MS,
    );
  }

  /** Makes every message that has failed due now, with its retries renewed. Gives their number. */
  async retryFailed(): Promise<number> {
    const rows = await this.database.query<{ count: number }>(
      `WITH retried AS (
         UPDATE outbox SET due_at = now(), attempts = 0,
           created_at = CASE WHEN due_at IS NULL THEN now() ELSE created_at END
         WHERE last_error IS NOT NULL RETURNING 1)
       SELECT count(*) FROM retried`,
      [],
      DEADLINE_MS,
    );
    return only(rows).count;
  }
}
