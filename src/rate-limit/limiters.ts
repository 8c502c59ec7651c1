import { Injectable } from '@nestjs/common';
import { Config } from '../platform/config/config.js';
import { RedisStore } from '../platform/redis/redis-store.js';
import { Limiter } from './limiter.js';
import { Policy, type PolicyName } from './policy.js';

@Injectable()
export class Limiters {
  readonly buyer: Limiter;
  readonly staff: Limiter;
  readonly anonymous: Limiter;

  constructor(config: Config, redis: RedisStore) {
    const limiter = (name: PolicyName, quota: number) =>
      new Limiter(new Policy(name, quota, config.RATE_LIMIT_WINDOW_SECONDS), redis);
    this.buyer = limiter('buyer', config.RATE_LIMIT_BUYER);
    this.staff = limiter('staff', config.RATE_LIMIT_STAFF);
    this.anonymous = limiter('anonymous', config.RATE_LIMIT_ANONYMOUS);
  }

  async forget(subject: string): Promise<void> {
    await Promise.all([this.buyer.forget(subject), this.staff.forget(subject)]);
  }
}
