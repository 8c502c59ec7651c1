// What Nest's manual leads to: Express, @nestjs/jwt, @nestjs/throttler on Redis, Lua and BullMQ.
import { createSecretKey } from 'node:crypto';
import { ThrottlerStorageRedisService } from '@nest-lab/throttler-storage-redis';
import {
  type CanActivate,
  ConflictException,
  Controller,
  type ExecutionContext,
  Injectable,
  Module,
  Param,
  Post,
  Req,
  Res,
  UnauthorizedException,
  UseGuards,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { JwtModule, JwtService } from '@nestjs/jwt';
import { ThrottlerGuard, ThrottlerModule, seconds } from '@nestjs/throttler';
import { Redis } from 'ioredis';
import { type Buyer, SOLD_OUT } from './shared/bodies.js';
import { RedisStock } from './shared/redis-stock.js';
import { BUYER_QUOTA, HOST, PORT, WINDOW_SECONDS, setting } from './shared/settings.js';

interface SignedIn {
  headers: { authorization?: string };
  user: Buyer;
}

@Injectable()
class AuthGuard implements CanActivate {
  constructor(private readonly jwt: JwtService) {}

  async canActivate(context: ExecutionContext) {
    const request = context.switchToHttp().getRequest<SignedIn>();
    const token = request.headers.authorization?.slice('Bearer '.length) ?? '';
    try {
      request.user = await this.jwt.verifyAsync<Buyer>(token);
      return true;
    } catch {
      throw new UnauthorizedException();
    }
  }
}

@Controller('v1')
class BuyController {
  constructor(private readonly stock: RedisStock) {}

  @Post('sales/:id/purchases')
  @UseGuards(AuthGuard, ThrottlerGuard)
  async buy(
    @Param('id') id: string,
    @Req() { user }: SignedIn,
    @Res({ passthrough: true }) response: { status(code: number): void },
  ) {
    const win = await this.stock.buy(id, user);
    if (!win) throw new ConflictException(SOLD_OUT);
    response.status(win.status);
    return win.purchase;
  }
}

const redis = new Redis(setting('REDIS_URL'));

@Module({
  imports: [
    // Given a string, jsonwebtoken would try it as a public key for every request.
    JwtModule.register({ secret: createSecretKey(setting('JWT_SECRET'), 'utf8') }),
    ThrottlerModule.forRoot({
      throttlers: [{ limit: BUYER_QUOTA, ttl: seconds(WINDOW_SECONDS) }],
      storage: new ThrottlerStorageRedisService(redis),
      getTracker: (request) => (request as SignedIn).user.sub,
    }),
  ],
  controllers: [BuyController],
  providers: [{ provide: Redis, useValue: redis }, RedisStock],
})
class TextbookModule {}

const app = await NestFactory.create(TextbookModule, { logger: ['error'] });
await app.listen(PORT, HOST);
