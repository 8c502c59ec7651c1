import { notFound } from '../platform/http/refusal.js';
import type { Product } from './entities/product.entity.js';

export const NO_SUCH_PRODUCT = notFound('product');

export class ProductView {
  readonly id!: string;
  readonly name!: string;
  readonly sku!: string;
  readonly description!: string | null;
}

export function productView({ id, name, sku, description }: Product): ProductView {
  return { id, name, sku, description: description ?? null };
}
