import { Injectable } from '@nestjs/common';
import { SALE_CHANGED } from '../../catalog/sale-state.js';
import { Subscriptions } from '../../outbox/subscriptions.js';
import { Coalescer } from '../../platform/async/coalescer.js';
import { Database } from '../../platform/database/database.js';
import { Unavailable, outage } from '../../platform/errors.js';
import { RedisStore } from '../../platform/redis/redis-store.js';
import { Script } from '../../platform/redis/script.js';

const RANK = new Script<null>('rank.lua', import.meta.url);
const TOP = new Script<['ranked', string[]] | ['unbuilt', string]>('top.lua', import.meta.url);

const KEYS = ['ranking', 'versions', 'server'].map((name) => `best:{sellers}:${name}`);
const WRITE_BATCH = 500;

// Each change to a sale raises its seq, so the sum tells the later of two readings.
const selectScores = (where: string) => `
  SELECT product_id AS "productId", sum(confirmed * published::int) AS units,
    sum(seq)::bigint AS version
  FROM sales WHERE ${where} GROUP BY product_id ORDER BY units DESC, product_id`;

interface Score {
  readonly productId: string;
  readonly units: number;
  readonly version: number;
}

/**
 * Products by confirmed units in published sales, in a sorted set. Scores are copied from Postgres
 * and never incremented, so a retry cannot count twice. They are negated, so that ties go by id.
 */
@Injectable()
export class Ranking {
  private readonly refreshes = new Coalescer<void>();

  constructor(
    private readonly database: Database,
    private readonly redis: RedisStore,
    subscriptions: Subscriptions,
  ) {
    subscriptions.add(SALE_CHANGED, ({ payload }) => this.refresh(payload.productId));
  }

  async top(count: number): Promise<string[]> {
    const reply = await this.redis.run(TOP, KEYS, [count]).catch(outage);
    if (!(reply instanceof Unavailable) && reply[0] === 'ranked') return reply[1];

    const scores = await this.database.query<Score>(selectScores('true'));
    if (!(reply instanceof Unavailable) && reply[0] === 'unbuilt') {
      await this.write(scores)
        .then(() => this.redis.run(TOP, KEYS, [count, reply[1], scores.length]))
        .catch(outage);
    }
    return scores.slice(0, count).flatMap(({ productId, units }) => (units > 0 ? productId : []));
  }

  private refresh(productId: string): Promise<void> {
    return this.refreshes.run(productId, async () =>
      this.write(await this.database.query(selectScores('product_id = $1'), [productId])),
    );
  }

  private async write(scores: Score[]): Promise<void> {
    for (let start = 0; start < scores.length; start += WRITE_BATCH) {
      await this.redis.run(RANK, KEYS, [JSON.stringify(scores.slice(start, start + WRITE_BATCH))]);
    }
  }
}
