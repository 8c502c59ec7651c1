import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Queue, Worker } from 'bullmq';
import { Redis, type Result } from 'ioredis';
import { type Buyer, type Sale, purchaseOf } from './bodies.js';
import { pool } from './postgres.js';
import { setting } from './settings.js';

const BUY = `
local sale, winners, buyer, win, now = KEYS[1], KEYS[2], ARGV[1], ARGV[2], tonumber(ARGV[3])
local held = redis.call('HGET', winners, buyer)
if held then return { held, redis.call('HGET', sale, 'body') } end
local terms = redis.call('HMGET', sale, 'remaining', 'startsAt', 'endsAt')
if tonumber(terms[1]) <= 0 or now < tonumber(terms[2]) or now >= tonumber(terms[3]) then return false end
redis.call('HINCRBY', sale, 'remaining', -1)
redis.call('HSET', winners, buyer, win)
return { win, redis.call('HGET', sale, 'body') }`;

declare module 'ioredis' {
  interface RedisCommander<Context> {
    buy(...args: (string | number)[]): Result<[win: string, sale: string] | null, Context>;
  }
}

type PurchaseValues = [id: string, saleId: string, buyerId: string, email: string, at: string];

/** The usual design: a script takes the unit, and a job saves the purchase after the answer. */
@Injectable()
export class RedisStock {
  private readonly queue: Queue<PurchaseValues>;

  constructor(private readonly redis: Redis) {
    redis.defineCommand('buy', { numberOfKeys: 2, lua: BUY });
    const connection = new Redis(setting('REDIS_URL'), { maxRetriesPerRequest: null });
    this.queue = new Queue('purchases', {
      connection: redis,
      defaultJobOptions: { attempts: 5, removeOnComplete: true },
    });
    new Worker<PurchaseValues>('purchases', ({ data }) => this.save(data), {
      connection,
      concurrency: 50,
    });
  }

  async buy(saleId: string, buyer: Buyer) {
    const now = Date.now();
    const attempt = `${randomUUID()} ${now}`;
    const key = `sale:${saleId}`;
    const reply = await this.redis.buy(key, `${key}:winners`, buyer.sub, attempt, now);
    if (!reply) return undefined;

    const [win, sale] = reply;
    const [id = '', wonAtMs] = win.split(' ');
    const purchase = purchaseOf(JSON.parse(sale) as Sale, id, buyer.sub, new Date(Number(wonAtMs)));
    if (win !== attempt) return { status: 200, purchase };
    await this.queue.add('save', [id, saleId, buyer.sub, buyer.email, purchase.purchasedAt]);
    return { status: 201, purchase };
  }

  private async save(values: PurchaseValues) {
    await pool.query({
      name: 'save',
      text: 'INSERT INTO purchases VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING',
      values,
    });
  }
}
