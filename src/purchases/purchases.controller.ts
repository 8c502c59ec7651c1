import { Body, Controller, Get, HttpCode, Post, Query } from '@nestjs/common';
import { CurrentCaller, Roles, SignedIn } from '../auth/access.js';
import { ADMIN, Caller, PAYMENTS, STAFF, type Staff } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { WantsCsv } from '../platform/http/csv.js';
import { Id, validated } from '../platform/http/validation.js';
import { CancelPurchase } from './commands/cancel-purchase.js';
import { RecordPayment } from './commands/record-payment.js';
import { Cancellation, NewPayment, PurchasesQuery } from './purchase.dto.js';
import { AuditSale } from './queries/audit-sale.js';
import { GetPurchase } from './queries/get-purchase.js';
import { ListSalePurchases } from './queries/list-sale-purchases.js';

@Controller('v1')
export class PurchasesController {
  constructor(private readonly bus: Bus) {}

  @Get('purchases/:id')
  @SignedIn()
  get(@Id('id') id: string, @CurrentCaller() caller: Caller) {
    return this.bus.execute(new GetPurchase(id), caller);
  }

  @Post('purchases/:id/payment')
  @HttpCode(200)
  @Roles(PAYMENTS, STAFF)
  async pay(
    @Id('id') id: string,
    @Body(validated) payment: NewPayment,
    @CurrentCaller() caller: Caller,
  ) {
    return (await this.bus.execute(new RecordPayment(id, payment), caller)).outcome;
  }

  @Post('purchases/:id/cancellation')
  @HttpCode(200)
  @SignedIn()
  cancel(
    @Id('id') id: string,
    @Body(validated) conditions: Cancellation,
    @CurrentCaller() caller: Caller,
  ) {
    return this.bus.execute(new CancelPurchase(id, conditions), caller);
  }

  @Get('sales/:saleId/purchases')
  @Roles(STAFF)
  list(
    @Id('saleId') saleId: string,
    @Query(validated) query: PurchasesQuery,
    @WantsCsv() asCsv: boolean,
    @CurrentCaller() staff: Staff,
  ) {
    return this.bus.execute(new ListSalePurchases(saleId, query, asCsv), staff);
  }

  @Get('sales/:saleId/audit')
  @Roles(STAFF, ADMIN)
  audit(@Id('saleId') saleId: string, @CurrentCaller() caller: Caller) {
    return this.bus.execute(new AuditSale(saleId), caller);
  }
}
