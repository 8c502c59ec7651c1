import { Opaque } from '../platform/http/fields.js';

export class BuyerPath {
  @Opaque()
  readonly buyerId!: string;
}
