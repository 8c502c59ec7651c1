import { Injectable } from '@nestjs/common';
import { Webhook } from 'standardwebhooks';
import { Subscriptions } from '../outbox/subscriptions.js';
import { Topic, type Envelope } from '../outbox/topic.js';
import type { Transaction } from '../outbox/transaction.js';
import { Config } from '../platform/config/config.js';

export interface WebhookEvent {
  readonly type: string;
  readonly timestamp: Date;
  readonly data: object;
}

const RECEIVER_TIMEOUT_MS = 10_000;
const HOUR_MS = 3_600_000;

const WEBHOOK = new Topic<WebhookEvent>('webhook', {
  isInline: false,
  timeoutMs: RECEIVER_TIMEOUT_MS + 1000,
  // Jittered, so that a receiver that comes back is not met by its whole backlog at once.
  retryDelayMs: (attempts) => Math.min(500 * 2 ** attempts, HOUR_MS) * (0.8 + 0.4 * Math.random()),
  giveUpAfterMs: 72 * HOUR_MS,
});

/** Sends events to the operator's URL, signed as Standard Webhooks describes. */
@Injectable()
export class Webhooks {
  private readonly isEnabled: boolean = false;

  constructor({ WEBHOOK_URL, WEBHOOK_SECRET }: Config, subscriptions: Subscriptions) {
    if (!WEBHOOK_URL || !WEBHOOK_SECRET) return;
    this.isEnabled = true;
    const signer = new Webhook(WEBHOOK_SECRET);
    subscriptions.add(WEBHOOK, (message) => post(WEBHOOK_URL, signer, message));
  }

  /** The event goes out if, and after, the transaction commits. */
  send(tx: Transaction, event: WebhookEvent): void {
    if (this.isEnabled) tx.publish(WEBHOOK, event);
  }

  /** Replaces the value of one field of `data` in the events that have not gone out. */
  redact(tx: Transaction, field: string, from: string, to: string): Promise<void> {
    return tx.redact(WEBHOOK, ['data', field], from, to);
  }
}

async function post(url: string, signer: Webhook, { id, payload }: Envelope): Promise<void> {
  const body = JSON.stringify(payload);
  const sentAt = new Date();
  const response = await fetch(url, {
    method: 'POST',
    body,
    headers: {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(sentAt.getTime() / 1000)),
      'webhook-signature': signer.sign(id, sentAt, body),
    },
    redirect: 'manual',
    signal: AbortSignal.timeout(RECEIVER_TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`The receiver answered ${response.status}`);
}
