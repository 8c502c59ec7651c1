import { Nullable, Omittable, Text } from '../platform/http/fields.js';

export const Description = () => Text(2000, 0);

export class NewProduct {
  @Text()
  readonly name!: string;

  @Text()
  readonly sku!: string;

  @Omittable()
  @Nullable()
  @Description()
  readonly description?: string | null;
}

export class ProductPatch {
  @Omittable()
  @Text()
  readonly name?: string;

  @Omittable()
  @Text()
  readonly sku?: string;

  @Omittable()
  @Nullable()
  @Description()
  readonly description?: string | null;
}
