import { randomUUID } from 'node:crypto';
import { Session } from '../platform/database/database.js';
import type { Envelope, Topic } from './topic.js';

/** Whose data a change touched. */
export interface Owner {
  readonly org?: string | null;
  readonly unit?: string | null;
  readonly user?: string | null;
}

/** For a change that touches everybody's data. */
export const EVERYONE: Owner = Object.freeze({});

export interface Outgoing extends Envelope {
  readonly isInline: boolean;
}

/** A database transaction, and what others must learn if it commits. */
export class Transaction extends Session {
  readonly outgoing: Outgoing[] = [];
  /** Undefined until `changed` is called, which tells "nothing changed" from "forgot to say". */
  owners?: Owner[];

  publish<Payload>({ name, policy }: Topic<Payload>, payload: Payload): void {
    this.outgoing.push({ id: randomUUID(), topic: name, payload, isInline: policy.isInline });
  }

  /** Leaves the message to the relay, even if its topic is inline. */
  publishLater<Payload>({ name }: Topic<Payload>, payload: Payload): void {
    this.outgoing.push({ id: randomUUID(), topic: name, payload, isInline: false });
  }

  /** Replaces one value in the topic's undelivered payloads. */
  async redact({ name }: Topic<unknown>, path: string[], from: string, to: string): Promise<void> {
    await this.query(
      `UPDATE outbox SET payload = jsonb_set(payload::jsonb, $2, to_jsonb($4::text))::json
       WHERE topic = $1 AND payload #>> $2 = $3`,
      [name, path, from, to],
    );
  }

  changed(...owners: Owner[]): void {
    (this.owners ??= []).push(...owners);
  }
}
