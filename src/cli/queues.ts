import { OutboxBacklog, type TopicBacklog } from '../outbox/outbox-backlog.js';
import { SettleQueue } from '../purchases/settlement/settle-queue.js';
import { besideService } from './beside-service.js';

export function queues({ retry }: { retry?: true }): Promise<void> {
  return besideService(async (app) => {
    const outbox = app.get(OutboxBacklog);
    if (retry) console.log(`Messages made due again: ${await outbox.retryFailed()}`);

    const { waiting, active } = await app.get(SettleQueue).counts();
    const topics = await outbox.byTopic();
    console.log(`Settle queue: ${waiting} waiting, ${active} active`);
    console.log(topics.length > 0 ? 'Outbox:' : 'Outbox: empty');
    for (const topic of topics) console.log(summarize(topic));
  });
}

function summarize(backlog: TopicBacklog): string {
  const { topic, waiting, retrying, failed, oldestWaitingSeconds, lastError } = backlog;
  const detail = waiting
    ? ` (${retrying} retrying, oldest ${Math.round(oldestWaitingSeconds)} s)`
    : '';
  const counts = `  ${topic}: ${waiting} waiting${detail}, ${failed} failed`;
  return lastError ? `${counts}\n    Latest error: ${lastError}` : counts;
}
