import { Shop, type ShopOptions } from './shop.js';

const TIMEOUT_MS = 180_000;

/**
 * A shop for the tests of a file or a `describe`. Options may be given as a function, which runs
 * after the `beforeAll` hooks above it.
 */
export function useShop(options: ShopOptions | (() => ShopOptions | Promise<ShopOptions>) = {}) {
  const shop = new Shop();
  beforeAll(
    async () => shop.open(typeof options === 'function' ? await options() : options),
    TIMEOUT_MS,
  );
  afterAll(() => shop.stop(), TIMEOUT_MS);
  return shop;
}
