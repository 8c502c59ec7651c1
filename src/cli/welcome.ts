import { randomUUID } from 'node:crypto';
import { signToken } from '../auth/sign-token.js';
import type { Config } from '../platform/config/config.js';
import { ApiClient } from './api-client.js';
import { Merchant } from './merchant.js';
import { DEMO_ORG } from './settings.js';

const PHONE = {
  name: 'Aurora Phone',
  sku: 'DEMO-PHONE',
  description: 'A demo sale: 1,000 phones, one for each buyer.',
};

/** The lines that get a newcomer going. With `seed`, they lead to a demo sale that is open. */
export async function welcome(
  url: string,
  config: Config,
  seed: boolean,
  publicUrl = url,
): Promise<string[]> {
  const merchant = new Merchant(new ApiClient(url), config, config.JWT_DEFAULT_ORG ?? DEMO_ORG);
  // New on each run, because a buyer gets only one phone.
  const newBuyer = () => {
    const sub = `buyer-${randomUUID().slice(0, 8)}`;
    return signToken(config, { sub, email: `${sub}@example.com`, ttlSeconds: 86_400 });
  };
  const links = [
    `Shop as a buyer:\n  ${publicUrl}/#token=${newBuyer()}`,
    `Run the sales as staff:\n  ${publicUrl}/#token=${merchant.token}`,
  ];
  if (!seed) return links;

  const saleId = (await findOpenDemoSale(merchant)) ?? (await merchant.openSale(PHONE, 1000));
  const curl = `curl -X POST ${publicUrl}/v1/sales/${saleId}/purchases`;
  return [
    `A sale of 1,000 phones is open. Buy one:\n  ${curl} -H 'Authorization: Bearer ${newBuyer()}'`,
    ...links,
  ];
}

async function findOpenDemoSale(merchant: Merchant): Promise<string | undefined> {
  const current = merchant.list<{ id: string; product: { sku: string } }>('/v1/sales', {
    org: merchant.org,
    endsAfter: new Date().toISOString(),
  });
  for await (const { id, product } of current) {
    if (product.sku !== PHONE.sku) continue;
    const { state } = await merchant.call<{ state: string }>('GET', `/v1/sales/${id}/availability`);
    if (state === 'open') return id;
  }
  return undefined;
}
