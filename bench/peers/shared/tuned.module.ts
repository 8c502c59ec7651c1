import {
  type CanActivate,
  Controller,
  type ExecutionContext,
  HttpException,
  Injectable,
  Module,
  Param,
  Post,
  Req,
  Res,
  UseGuards,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Redis } from 'ioredis';
import { RateLimiterRedis, RateLimiterRes } from 'rate-limiter-flexible';
import { RATE_LIMITED, SOLD_OUT } from './bodies.js';
import { AuthGuard, type SignedIn } from './fastify.js';
import { RedisStock } from './redis-stock.js';
import { ANONYMOUS_QUOTA, BUYER_QUOTA, WINDOW_SECONDS, setting } from './settings.js';

const redis = new Redis(setting('REDIS_URL'), { enableAutoPipelining: true });

function policyOf(name: string, quota: number) {
  const limiter = new RateLimiterRedis({
    storeClient: redis,
    keyPrefix: name,
    points: quota,
    duration: WINDOW_SECONDS,
    inMemoryBlockOnConsumed: quota + 1,
  });
  return { name, limiter, header: `"${name}";q=${quota};w=${WINDOW_SECONDS}` };
}

@Injectable()
export class RateLimitGuard implements CanActivate {
  private readonly buyers = policyOf('buyer', BUYER_QUOTA);
  private readonly addresses = policyOf('anonymous', ANONYMOUS_QUOTA);

  async canActivate(context: ExecutionContext) {
    const http = context.switchToHttp();
    const { user, ip } = http.getRequest<Partial<SignedIn> & { ip: string }>();
    const policy = user ? this.buyers : this.addresses;
    const reply = http.getResponse<FastifyReply>().header('ratelimit-policy', policy.header);
    try {
      const { remainingPoints, msBeforeNext } = await policy.limiter.consume(user?.sub ?? ip);
      const seconds = Math.ceil(msBeforeNext / 1000);
      reply.header('ratelimit', `"${policy.name}";r=${remainingPoints};t=${seconds}`);
      reply.header('cache-control', user ? 'no-store' : 'public, max-age=1');
      return true;
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      reply.header('retry-after', Math.ceil(refusal.msBeforeNext / 1000));
      throw new HttpException(RATE_LIMITED, 429);
    }
  }
}

@Controller('v1')
class BuyController {
  constructor(private readonly stock: RedisStock) {}

  @Post('sales/:id/purchases')
  @UseGuards(AuthGuard, RateLimitGuard)
  async buy(@Param('id') id: string, @Req() { user }: SignedIn, @Res() reply: FastifyReply) {
    // Most requests lose, and an exception for each would cost a stack trace.
    const win = await this.stock.buy(id, user);
    reply.status(win?.status ?? SOLD_OUT.status).send(win?.purchase ?? SOLD_OUT);
  }
}

/** Fastify, fast-jwt with its cache, rate-limiter-flexible, auto-pipelining, Lua and BullMQ. */
@Module({
  controllers: [BuyController],
  providers: [{ provide: Redis, useValue: redis }, RedisStock],
})
export class TunedModule {}
