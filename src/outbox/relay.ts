import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Background } from '../platform/async/background.js';
import { Database } from '../platform/database/database.js';
import { Unavailable, describe } from '../platform/errors.js';
import { Outbox } from './outbox.js';
import { Subscriptions } from './subscriptions.js';
import type { Envelope, Topic } from './topic.js';

const POLL_MS = 250;
const BATCH_SIZE = 50;
const LEASE_MARGIN_MS = 1000;

interface Claimed extends Envelope {
  readonly attempts: number;
}

interface Failure {
  readonly id: string;
  readonly error: string;
  readonly delayMs: number;
}

/** Delivers what is due. Each topic has its own loop, so a dead receiver holds up no other. */
@Injectable()
export class Relay implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
    private readonly subscriptions: Subscriptions,
    private readonly background: Background,
  ) {}

  onApplicationBootstrap(): void {
    for (const topic of this.subscriptions.topics) {
      this.background.every(POLL_MS, 'Relay', async (signal) => {
        while (!signal.aborted && (await this.relayBatch(topic)) === BATCH_SIZE);
      });
    }
  }

  private async relayBatch(topic: Topic<unknown>): Promise<number> {
    const messages = await this.claim(topic);
    const delivered: string[] = [];
    const failures: Failure[] = [];
    await Promise.all(
      messages.map(async ({ attempts, ...message }) => {
        try {
          await this.subscriptions.deliver(message);
          delivered.push(message.id);
        } catch (error) {
          const delayMs = topic.policy.retryDelayMs(attempts);
          failures.push({ id: message.id, error: describe(error), delayMs });
        }
      }),
    );

    await this.outbox.remove(delivered);
    if (failures.length > 0) await this.postpone(topic, failures);
    if (failures[0] && delivered.length === 0) {
      throw new Unavailable(`${topic.name} was not delivered: ${failures[0].error}`);
    }
    return messages.length;
  }

  /** A lease rather than an open transaction, so that a slow receiver ties up no connection. */
  private claim({ name, policy }: Topic<unknown>): Promise<Claimed[]> {
    return this.database.query(
      `UPDATE outbox SET attempts = attempts + 1, due_at = now() + $2 * interval '1 ms'
       WHERE id = ANY(ARRAY(
         SELECT id FROM outbox WHERE topic = $1 AND due_at <= now()
         ORDER BY due_at LIMIT ${BATCH_SIZE} FOR UPDATE SKIP LOCKED))
       RETURNING id, topic, payload, attempts`,
      [name, policy.timeoutMs + LEASE_MARGIN_MS],
    );
  }

  private async postpone({ policy }: Topic<unknown>, failures: Failure[]): Promise<void> {
    await this.database.query(
      `UPDATE outbox SET last_error = f.error, due_at = CASE
         WHEN created_at + $2 * interval '1 ms' <= now() THEN NULL
         ELSE now() + f."delayMs" * interval '1 ms' END
       FROM json_to_recordset($1) AS f (id uuid, error text, "delayMs" float8)
       WHERE outbox.id = f.id`,
      [JSON.stringify(failures), policy.giveUpAfterMs ?? null],
    );
  }
}
