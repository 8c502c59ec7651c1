import { ApiProperty } from '@nestjs/swagger';
import {
  About,
  Count,
  Currency,
  Nullable,
  OneOf,
  Opaque,
  Text,
  Time,
  Uuid,
} from '../platform/http/fields.js';
import { PAYMENT_REFUSALS, type PaymentRefusalCode } from '../purchases/lifecycle.js';
import { CalendarDate } from './report.dto.js';

export class ReportLineView {
  @Uuid()
  readonly saleId!: string;

  @Opaque()
  readonly org!: string;

  @Nullable()
  @Opaque()
  readonly store!: string | null;

  @Text()
  readonly sku!: string;

  @Text()
  readonly productName!: string;

  @Currency()
  readonly currency!: string;

  @About('Purchases confirmed that day, whatever became of them later.')
  @Count()
  readonly soldUnits!: number;

  @Count()
  readonly soldMinor!: number;

  @About('Confirmed purchases cancelled that day, whenever they were sold.')
  @Count()
  readonly cancelledUnits!: number;

  @Count()
  readonly cancelledMinor!: number;

  @About('Sold less cancelled, so it may be negative.')
  @Count()
  readonly netMinor!: number;

  @About('Payments accepted that day.')
  @Count()
  readonly paidMinor!: number;
}

export class RefundView {
  @Uuid()
  readonly saleId!: string;

  @Opaque()
  readonly org!: string;

  @Nullable()
  @Opaque()
  readonly store!: string | null;

  @Uuid()
  readonly purchaseId!: string;

  @Opaque()
  readonly reference!: string;

  @About('The code with which the payment was refused.')
  @OneOf(Object.keys(PAYMENT_REFUSALS))
  readonly reason!: PaymentRefusalCode;

  @Count()
  readonly amountMinor!: number;

  @Currency()
  readonly currency!: string;
}

export class ReportView {
  @About('The local date on which the business day began.')
  @CalendarDate()
  readonly date!: string;

  @Time()
  readonly from!: Date;

  @About('The first moment of the next day.')
  @Time()
  readonly to!: Date;

  @ApiProperty({ type: [ReportLineView] })
  readonly lines!: ReportLineView[];

  @About('Payments refused that day.')
  @ApiProperty({ type: [RefundView] })
  readonly refundsOwed!: RefundView[];
}
