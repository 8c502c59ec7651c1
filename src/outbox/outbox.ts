import { Injectable } from '@nestjs/common';
import { Coalescer } from '../platform/async/coalescer.js';
import { Database } from '../platform/database/database.js';
import { Refusal } from '../platform/http/refusal.js';
import { logFault } from '../platform/telemetry/log.js';
import { Subscriptions } from './subscriptions.js';
import type { Envelope } from './topic.js';
import { Transaction, type Outgoing } from './transaction.js';

/** How long the relay leaves an inline message to its writer. */
const WRITER_HEAD_START = '1 second';
const MAX_CATCH_UP = 100;

/** Stores messages in the transaction that causes them, so that a crash cannot part the two. */
@Injectable()
export class Outbox {
  private readonly catchUps = new Coalescer<void>();

  constructor(
    private readonly database: Database,
    private readonly subscriptions: Subscriptions,
  ) {}

  /** Commits `work`, then delivers its inline messages in order. A failed delivery fails nothing. */
  async transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    let outgoing: Outgoing[] = [];
    const result = await this.database.transaction(async ({ runner }) => {
      const tx = new Transaction(runner);
      const outcome = await work(tx);
      if (!(outcome instanceof Refusal)) outgoing = await store(tx);
      return outcome;
    });

    const delivered: string[] = [];
    for (const message of outgoing) {
      if (message.isInline && (await this.tryDelivery(message))) delivered.push(message.id);
    }
    // Not awaited: at worst, the relay delivers them again.
    this.remove(delivered).catch((error: unknown) => logFault('Outbox', error));
    return result;
  }

  /**
   * Delivers the inline messages that their writers are still busy with. Whoever tells a client of
   * another process's commit calls this first, so that no cache hides it from their next read.
   */
  catchUp(): Promise<void> {
    return this.catchUps.run('inline', async () => {
      const topics = this.subscriptions.topics.filter(({ policy }) => policy.isInline);
      const messages = await this.database.query<Envelope>(
        `SELECT id, topic, payload FROM outbox
         WHERE topic = ANY($1) AND due_at > now() AND attempts = 0 LIMIT ${MAX_CATCH_UP}`,
        [topics.map(({ name }) => name)],
      );
      await Promise.all(messages.map((message) => this.tryDelivery(message)));
    });
  }

  async remove(ids: string[]): Promise<void> {
    if (ids.length > 0) await this.database.query('DELETE FROM outbox WHERE id = ANY($1)', [ids]);
  }

  private async tryDelivery(message: Envelope): Promise<boolean> {
    try {
      await this.subscriptions.deliver(message);
      return true;
    } catch (error) {
      logFault('Outbox', error);
      return false;
    }
  }
}

async function store(tx: Transaction): Promise<Outgoing[]> {
  if (tx.outgoing.length > 0) {
    await tx.query(
      `INSERT INTO outbox (id, topic, payload, due_at)
       SELECT id, topic, payload, clock_timestamp() + "isInline"::int * $2::interval
       FROM json_to_recordset($1) AS m (id uuid, topic text, payload json, "isInline" boolean)`,
      [JSON.stringify(tx.outgoing), WRITER_HEAD_START],
    );
  }
  return tx.outgoing;
}
