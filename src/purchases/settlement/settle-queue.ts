import { once } from 'node:events';
import { Injectable } from '@nestjs/common';
import { Queue, Worker } from 'bullmq';
import { Background } from '../../platform/async/background.js';
import { Batcher } from '../../platform/async/batcher.js';
import { withDeadline } from '../../platform/async/deadline.js';
import { Config } from '../../platform/config/config.js';
import { Unavailable } from '../../platform/errors.js';
import { createRedisClient, mainRedis } from '../../platform/redis/redis-client.js';
import { RedisStore } from '../../platform/redis/redis-store.js';
import { logFault } from '../../platform/telemetry/log.js';
import { Settler } from './settler.js';

const NAME = 'settle';

// The hash tag keeps the queue in one Cluster slot.
const SHARED_OPTIONS = { prefix: '{bull}', skipVersionCheck: true };

/** A dead worker's job holds up its sale's next one for about twice this long. */
const LOCK_MS = 2000;

/** An idle worker asks anew this often, so a longer silence means that its Redis has hung. */
const POLL_SECONDS = 1;
const SILENCE_MS = POLL_SECONDS * 1000 + 1000;

interface SettleJob {
  readonly saleId: string;
}

/**
 * Gets wins to Postgres at once. A job names only its sale, and the wins stay in Redis until they
 * are committed, so a job that is lost, failed or run twice costs time and nothing else.
 */
@Injectable()
export class SettleQueue {
  private readonly queue: Queue<SettleJob>;
  private readonly requests = new Batcher<void, void, string>(Infinity, (wins, saleId) =>
    this.enqueue(saleId).then(() => wins),
  );

  constructor(
    private readonly redis: RedisStore,
    private readonly settler: Settler,
    config: Config,
    background: Background,
  ) {
    this.queue = new Queue(NAME, {
      ...SHARED_OPTIONS,
      connection: redis.client,
      skipWaitingForReady: true,
      streams: { events: { maxLen: 100 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.queue.on('error', logOutage);
    background.add((signal) => this.work(config, signal));
  }

  /** Never fails: the tick settles whatever no job does. */
  request(saleId: string): void {
    void this.requests.add(undefined, saleId);
  }

  counts(): Promise<Record<string, number>> {
    return this.redis.call(() => this.queue.getJobCounts('waiting', 'active'));
  }

  async oldestWaitingMs(): Promise<number> {
    const [oldest] = await this.redis.call(() => this.queue.getWaiting(0, 0));
    return oldest ? Math.max(Date.now() - oldest.timestamp, 0) : 0;
  }

  private async enqueue(saleId: string): Promise<void> {
    // One job runs for a sale and at most one waits, so batches grow with the load.
    const deduplication = { id: saleId, keepLastIfActive: true };
    await this.queue.add(NAME, { saleId }, { deduplication }).catch(logOutage);
  }

  private async work(config: Config, signal: AbortSignal): Promise<void> {
    const connection = createRedisClient(mainRedis(config), {
      maxRetriesPerRequest: null,
      socketTimeout: SILENCE_MS,
    });
    const worker = new Worker<SettleJob>(
      NAME,
      ({ data }) =>
        this.settler.settle(data.saleId).catch((error: unknown) => logFault('Settle', error)),
      {
        ...SHARED_OPTIONS,
        connection,
        concurrency: Math.ceil(config.DATABASE_POOL_SIZE / 2),
        lockDuration: LOCK_MS,
        stalledInterval: LOCK_MS / 2,
        maxStalledCount: 1000,
        drainDelay: POLL_SECONDS,
        runRetryDelay: 250,
      },
    );
    worker.on('error', logOutage);

    await once(signal, 'abort');
    await withDeadline(worker.close(), LOCK_MS, 'The worker').catch(logOutage);
    connection.disconnect();
  }
}

function logOutage(cause: unknown): void {
  logFault('Settle', new Unavailable('The queue failed', { cause }));
}
