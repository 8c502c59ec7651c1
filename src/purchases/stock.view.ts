export type SaleStatus = 'scheduled' | 'open' | 'paused' | 'sold_out' | 'ended';

export class AvailabilityView {
  readonly state!: SaleStatus;
  readonly remaining!: number;
  /** The clock that opens and ends the sale, for countdowns. */
  readonly now!: Date;
}

export class AuditView {
  readonly stock!: number;
  readonly remaining!: number;
  readonly pending!: number;
  readonly reserved!: number;
  readonly confirmed!: number;
  /** Redis holds exactly Postgres's live purchases and the pending wins, buyer by buyer. */
  readonly consistent!: boolean;
}

export class BestSellerView {
  readonly rank!: number;
  readonly productId!: string;
  readonly name!: string;
}

export class BestSellersView {
  readonly items!: BestSellerView[];
}
