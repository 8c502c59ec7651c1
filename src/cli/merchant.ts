import { STAFF } from '../auth/caller.js';
import { signToken } from '../auth/sign-token.js';
import type { Config } from '../platform/config/config.js';
import type { ApiClient } from './api-client.js';

const DAY_SECONDS = 86_400;

interface Product {
  name: string;
  sku: string;
  description: string;
}

/** A merchant's staff, at work through the API. */
export class Merchant {
  readonly token: string;

  constructor(
    readonly api: ApiClient,
    config: Config,
    readonly org: string,
  ) {
    const roles = [STAFF];
    this.token = signToken(config, { sub: 'flash-sale-cli', roles, org, ttlSeconds: DAY_SECONDS });
  }

  call<Body>(method: string, path: string, body?: object): Promise<Body> {
    return this.api.call(method, path, this.token, body);
  }

  list<Item>(path: string, query?: Record<string, string>): AsyncIterable<Item> {
    return this.api.list<Item>(path, this.token, query);
  }

  /** Opens a sale that lasts a day, and gives its id. */
  async openSale(product: Product, stock: number): Promise<string> {
    const { id } = await this.call<{ id: string }>('POST', '/v1/sales', {
      productId: await this.productId(product),
      stock,
      priceMinor: 19_900,
      listPriceMinor: 79_900,
      currency: 'USD',
      // Early enough to be open by a server's clock that runs behind ours.
      startsAt: new Date(Date.now() - 600_000),
      endsAt: new Date(Date.now() + DAY_SECONDS * 1000),
    });
    return id;
  }

  private async productId(product: Product): Promise<string> {
    for await (const { id, sku } of this.list<{ id: string; sku: string }>('/v1/products')) {
      if (sku === product.sku) return id;
    }
    return (await this.call<{ id: string }>('POST', '/v1/products', product)).id;
  }
}
