import { Controller, Get, Post, Query } from '@nestjs/common';
import { CurrentCaller, Public, SignedIn } from '../auth/access.js';
import { Caller } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { PageQuery } from '../platform/http/page.js';
import { Id, NoBody, validated } from '../platform/http/validation.js';
import { ExactLimitOnly } from '../rate-limit/rate-limit.guard.js';
import { Buy } from './commands/buy.js';
import { GetAvailability } from './queries/get-availability.js';
import { GetOwnPurchase } from './queries/get-own-purchase.js';
import { ListBestSellers } from './queries/list-best-sellers.js';
import { ListOwnPurchases } from './queries/list-own-purchases.js';

@Controller('v1')
export class BuyingController {
  constructor(private readonly bus: Bus) {}

  @Post('sales/:saleId/purchases')
  @SignedIn()
  @ExactLimitOnly()
  buy(@Id('saleId') saleId: string, @CurrentCaller() buyer: Caller, @NoBody() _: void) {
    return this.bus.execute(new Buy(saleId), buyer);
  }

  @Get('sales/:saleId/purchases/me')
  @SignedIn()
  didIWin(@Id('saleId') saleId: string, @CurrentCaller() buyer: Caller) {
    return this.bus.execute(new GetOwnPurchase(saleId), buyer);
  }

  @Get('me/purchases')
  @SignedIn()
  listOwn(@Query(validated) page: PageQuery, @CurrentCaller() buyer: Caller) {
    return this.bus.execute(new ListOwnPurchases(page), buyer);
  }

  @Get('sales/:saleId/availability')
  @Public()
  availability(@Id('saleId') saleId: string) {
    return this.bus.execute(new GetAvailability(saleId));
  }

  @Get('best-sellers')
  @Public()
  bestSellers() {
    return this.bus.execute(new ListBestSellers());
  }
}
