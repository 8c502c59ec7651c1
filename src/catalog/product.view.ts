import { Nullable, Text, Uuid } from '../platform/http/fields.js';
import { notFound } from '../platform/http/refusal.js';
import type { Product } from './entities/product.entity.js';
import { Description } from './product.dto.js';

export const NO_SUCH_PRODUCT = notFound('product');

export class ProductView {
  @Uuid()
  readonly id!: string;

  @Text()
  readonly name!: string;

  @Text()
  readonly sku!: string;

  @Nullable()
  @Description()
  readonly description!: string | null;
}

export function productView({ id, name, sku, description }: Product): ProductView {
  return { id, name, sku, description: description ?? null };
}
