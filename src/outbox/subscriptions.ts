import { Injectable } from '@nestjs/common';
import { withDeadline } from '../platform/async/deadline.js';
import type { Envelope, Topic } from './topic.js';

export type Subscriber<Payload> = (message: Envelope<Payload>) => Promise<unknown>;

/** Who listens to each topic. This is the only way for a lower layer to reach a higher one. */
@Injectable()
export class Subscriptions {
  private readonly byTopic = new Map<
    string,
    { topic: Topic<unknown>; subscribers: Subscriber<never>[] }
  >();

  add<Payload>(topic: Topic<Payload>, subscriber: Subscriber<Payload>): void {
    const subscribers = this.byTopic.get(topic.name)?.subscribers ?? [];
    this.byTopic.set(topic.name, { topic, subscribers: [...subscribers, subscriber] });
  }

  get topics(): Topic<unknown>[] {
    return [...this.byTopic.values()].map(({ topic }) => topic);
  }

  async deliver(message: Envelope): Promise<void> {
    const subscription = this.byTopic.get(message.topic);
    if (!subscription) throw new Error(`Nothing subscribes to ${message.topic}`);
    const deliveries = subscription.subscribers.map((deliver) =>
      deliver(message as Envelope<never>),
    );
    await withDeadline(Promise.all(deliveries), subscription.topic.policy.timeoutMs, message.topic);
  }
}
