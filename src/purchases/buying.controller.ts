import { Controller, Get, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { CurrentCaller, Public, SignedIn } from '../auth/access.js';
import { Caller } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { Operation } from '../platform/http/operation.js';
import { PageQuery } from '../platform/http/page.js';
import { Id, NoBody, validated } from '../platform/http/validation.js';
import { ExactLimitOnly } from '../rate-limit/rate-limit.guard.js';
import { Buy } from './commands/buy.js';
import { PurchaseView } from './purchase.view.js';
import { GetAvailability } from './queries/get-availability.js';
import { GetOwnPurchase } from './queries/get-own-purchase.js';
import { ListBestSellers } from './queries/list-best-sellers.js';
import { ListOwnPurchases } from './queries/list-own-purchases.js';
import { BestSellersView } from './ranking/best-sellers.view.js';
import { AvailabilityView } from './stock.view.js';

@ApiTags('Buying')
@Controller('v1')
export class BuyingController {
  constructor(private readonly bus: Bus) {}

  @Post('sales/:saleId/purchases')
  @SignedIn()
  @ExactLimitOnly()
  @Operation('Buy one unit. Repeating it is safe', {
    returns: PurchaseView,
    outcomes: {
      200: 'The buyer already holds this purchase.',
      201: 'Won, and committed in Postgres.',
      202: 'A unit is set aside but not yet committed, so it is no promise. Poll Location.',
    },
    refuses: ['sold_out', 'not_started', 'paused', 'ended'],
  })
  async buy(
    @Id('saleId') saleId: string,
    @CurrentCaller() buyer: Caller,
    @NoBody() _: void,
    @Res() reply: FastifyReply,
  ) {
    // Sent here, which spares the busiest route Nest's search for streams in a returned value.
    void (await this.bus.execute(new Buy(saleId), buyer)).send(reply);
  }

  @Get('sales/:saleId/purchases/me')
  @SignedIn()
  @Operation('Read your latest purchase in a sale', { returns: PurchaseView })
  didIWin(@Id('saleId') saleId: string, @CurrentCaller() buyer: Caller) {
    return this.bus.execute(new GetOwnPurchase(saleId), buyer);
  }

  @Get('me/purchases')
  @SignedIn()
  @Operation('List your purchases, newest first', { lists: PurchaseView, cached: true })
  listOwnPurchases(@Query(validated) page: PageQuery, @CurrentCaller() buyer: Caller) {
    return this.bus.execute(new ListOwnPurchases(page), buyer);
  }

  @Get('sales/:saleId/availability')
  @Public()
  @Operation("Read a sale's state and stock", { returns: AvailabilityView, cached: true })
  getAvailability(@Id('saleId') saleId: string) {
    return this.bus.execute(new GetAvailability(saleId));
  }

  @Get('best-sellers')
  @Public()
  @Operation('Rank products by units sold', { returns: BestSellersView, cached: true })
  listBestSellers() {
    return this.bus.execute(new ListBestSellers());
  }
}
