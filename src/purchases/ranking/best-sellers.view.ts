import { ApiProperty } from '@nestjs/swagger';
import { Count, Text, Uuid } from '../../platform/http/fields.js';

export class BestSellerView {
  @Count()
  readonly rank!: number;

  @Uuid()
  readonly productId!: string;

  @Text()
  readonly name!: string;
}

export class BestSellersView {
  @ApiProperty({ type: [BestSellerView] })
  readonly items!: BestSellerView[];
}
