import { About, Count, Flag, OneOf, Time } from '../platform/http/fields.js';

const SALE_STATUSES = ['scheduled', 'open', 'paused', 'sold_out', 'ended'] as const;
export type SaleStatus = (typeof SALE_STATUSES)[number];

export class AvailabilityView {
  @OneOf(SALE_STATUSES)
  readonly state!: SaleStatus;

  @Count()
  readonly remaining!: number;

  @About('The clock that opens and ends the sale, for countdowns.')
  @Time()
  readonly now!: Date;
}

export class AuditView {
  @Count()
  readonly stock!: number;

  @Count()
  readonly remaining!: number;

  @Count()
  readonly pending!: number;

  @Count()
  readonly reserved!: number;

  @Count()
  readonly confirmed!: number;

  @About("Redis holds exactly Postgres's live purchases and the pending wins, buyer by buyer.")
  @Flag()
  readonly consistent!: boolean;
}
