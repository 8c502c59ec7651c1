import { useShop } from './support/index.js';

const MB = 1024 * 1024;
const shop = useShop();

test("varied public queries cannot fill the stock's Redis", async () => {
  const product = { name: 'Phone', sku: 'P', description: '€'.repeat(2000) };
  const {
    body: { id: productId },
  } = await shop.staff().post('/v1/products', product);
  for (let count = 0; count < 50; count++) await shop.createSale({ productId });

  let servedBytes = 0;
  for (let second = 0; servedBytes < 64 * MB; second++) {
    const endsAfter = new Date(second * 1000).toISOString();
    const { body, text } = await shop.anonymous().get(`/v1/sales?endsAfter=${endsAfter}`);
    expect(body.items).toHaveLength(50);
    servedBytes += Buffer.byteLength(text);
  }

  const entries = await shop.redis.keys('q:*');
  const sizes = await Promise.all(entries.map((key) => shop.redis.client.strlen(key)));
  const storedMb = sizes.reduce((sum, size) => sum + size) / MB;
  expect(storedMb).toBeGreaterThan(31);
  expect(storedMb).toBeLessThanOrEqual(32);
});
