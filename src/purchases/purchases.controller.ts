import { Body, Controller, Get, HttpCode, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CurrentCaller, Roles, SignedIn } from '../auth/access.js';
import { ADMIN, Caller, PAYMENTS, STAFF, type Staff } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { WantsCsv } from '../platform/http/csv.js';
import { Operation } from '../platform/http/operation.js';
import { Unhurried } from '../platform/http/deadline.guard.js';
import { Id, validated } from '../platform/http/validation.js';
import { CancelPurchase } from './commands/cancel-purchase.js';
import { RecordPayment } from './commands/record-payment.js';
import { Cancellation, NewPayment, PurchasesQuery } from './purchase.dto.js';
import { PurchaseView } from './purchase.view.js';
import { AuditSale } from './queries/audit-sale.js';
import { GetPurchase } from './queries/get-purchase.js';
import { ListSalePurchases } from './queries/list-sale-purchases.js';
import { AuditView } from './stock.view.js';

@ApiTags('Purchases')
@Controller('v1')
export class PurchasesController {
  constructor(private readonly bus: Bus) {}

  @Get('purchases/:id')
  @SignedIn()
  @Operation('Read a purchase, as its buyer or its shop', { returns: PurchaseView })
  getPurchase(@Id('id') id: string, @CurrentCaller() caller: Caller) {
    return this.bus.execute(new GetPurchase(id), caller);
  }

  @Post('purchases/:id/payment')
  @HttpCode(200)
  @Roles(PAYMENTS, STAFF)
  @Operation('Record a payment. Any 409 means: refund it', {
    returns: PurchaseView,
    refuses: ['hold_expired', 'cancelled', 'already_paid', 'amount_mismatch'],
  })
  async recordPayment(
    @Id('id') id: string,
    @Body(validated) payment: NewPayment,
    @CurrentCaller() caller: Caller,
  ) {
    return (await this.bus.execute(new RecordPayment(id, payment), caller)).outcome;
  }

  @Post('purchases/:id/cancellation')
  @HttpCode(200)
  @SignedIn()
  @Operation('Cancel a purchase. Its buyer may, while it is reserved', {
    returns: PurchaseView,
    refuses: ['forbidden', 'condition_failed', 'hold_expired', 'cancelled'],
  })
  cancelPurchase(
    @Id('id') id: string,
    @Body(validated) conditions: Cancellation,
    @CurrentCaller() caller: Caller,
  ) {
    return this.bus.execute(new CancelPurchase(id, conditions), caller);
  }

  @Get('sales/:saleId/purchases')
  @Roles(STAFF)
  @Operation("List a sale's purchases, oldest first", { lists: PurchaseView, csv: true })
  listSalePurchases(
    @Id('saleId') saleId: string,
    @Query(validated) query: PurchasesQuery,
    @WantsCsv() asCsv: boolean,
    @CurrentCaller() staff: Staff,
  ) {
    return this.bus.execute(new ListSalePurchases(saleId, query, asCsv), staff);
  }

  @Get('sales/:saleId/audit')
  @Roles(STAFF, ADMIN)
  @Unhurried()
  @Operation('Compare Redis with Postgres, buyer by buyer', { returns: AuditView })
  auditSale(@Id('saleId') saleId: string, @CurrentCaller() caller: Caller) {
    return this.bus.execute(new AuditSale(saleId), caller);
  }
}
