import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { OutboxModule } from '../outbox/outbox.module.js';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { BuyingController } from './buying.controller.js';
import { BuyHandler } from './commands/buy.js';
import { CancelPurchaseHandler } from './commands/cancel-purchase.js';
import { ExpireHoldsHandler } from './commands/expire-holds.js';
import { RecordPaymentHandler } from './commands/record-payment.js';
import { SettleWinsHandler } from './commands/settle-wins.js';
import { Books } from './entities/books.entity.js';
import { Payment } from './entities/payment.entity.js';
import { Purchase } from './entities/purchase.entity.js';
import { HoldExpiry } from './hold-expiry.js';
import { Ledger } from './ledger.js';
import { PurchaseReader } from './purchase-reader.js';
import { PurchasesController } from './purchases.controller.js';
import { AuditSaleHandler } from './queries/audit-sale.js';
import { GetAvailabilityHandler } from './queries/get-availability.js';
import { GetOwnPurchaseHandler } from './queries/get-own-purchase.js';
import { GetPurchaseHandler } from './queries/get-purchase.js';
import { ListBestSellersHandler } from './queries/list-best-sellers.js';
import { ListOwnPurchasesHandler } from './queries/list-own-purchases.js';
import { ListSalePurchasesHandler } from './queries/list-sale-purchases.js';
import { Ranking } from './ranking/ranking.js';
import { WaitingRoom } from './settlement/waiting-room.js';
import { SettleQueue } from './settlement/settle-queue.js';
import { Settler } from './settlement/settler.js';
import { Tick } from './settlement/tick.js';
import { Claims } from './stock/claims.js';
import { StockMirror } from './stock/stock-mirror.js';
import { StockSurvey } from './stock/stock-survey.js';
import { StockSync } from './stock/stock-sync.js';

@Module({
  imports: [TypeOrmModule.forFeature([Purchase, Payment, Books]), OutboxModule, WebhooksModule],
  controllers: [BuyingController, PurchasesController],
  providers: [
    BuyHandler,
    CancelPurchaseHandler,
    ExpireHoldsHandler,
    RecordPaymentHandler,
    SettleWinsHandler,
    AuditSaleHandler,
    GetAvailabilityHandler,
    GetOwnPurchaseHandler,
    GetPurchaseHandler,
    ListBestSellersHandler,
    ListOwnPurchasesHandler,
    ListSalePurchasesHandler,
    Claims,
    WaitingRoom,
    HoldExpiry,
    Ledger,
    PurchaseReader,
    Ranking,
    SettleQueue,
    Settler,
    StockMirror,
    StockSurvey,
    StockSync,
    Tick,
  ],
  exports: [BuyHandler, Ledger, SettleQueue, StockMirror, StockSurvey, Tick],
})
export class PurchasesModule {}
