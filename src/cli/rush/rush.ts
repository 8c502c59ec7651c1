import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Presets, SingleBar } from 'cli-progress';
import { signToken } from '../../auth/sign-token.js';
import type { Config } from '../../platform/config/config.js';
import { SetupError, describe } from '../../platform/errors.js';
import { interruption } from '../../platform/interruption.js';
import type { AuditView } from '../../purchases/stock.view.js';
import { ApiClient } from '../api-client.js';
import { Merchant } from '../merchant.js';
import { DEMO_ORG, commandConfig, matchingLocal } from '../settings.js';
import { type Holding, check, count } from './checks.js';
import { type Buyer, Crowd } from './crowd.js';
import { summary } from './summary.js';

const PRODUCT = { name: 'Load test', sku: 'RUSH', description: 'Sold by "flash-sale rush".' };
const SETTLE_TIMEOUT_MS = 10_000;

export interface RushOptions {
  buyers: number;
  clicks: number;
  stock: number;
  connections: number;
  url?: string[];
  org?: string;
}

export async function rush(options: RushOptions): Promise<void> {
  const config = commandConfig('JWT_');
  const [url = localUrl(), ...otherUrls] = options.url ?? [];
  const org = options.org ?? config.JWT_DEFAULT_ORG ?? DEMO_ORG;
  const merchant = new Merchant(new ApiClient(url), config, org);
  const targets = [merchant.api, ...otherUrls.map((other) => new ApiClient(other))];
  for (const target of targets) await target.call('GET', '/v1/products?limit=1', merchant.token);
  const buyers = signUp(options.buyers, config);

  const interrupted = interruption();
  const saleId = await merchant.openSale(PRODUCT, options.stock);
  try {
    console.log(
      `Sale ${saleId}: ${count(options.stock)} units, ${count(options.buyers)} buyers, ` +
        `${count(options.buyers * options.clicks)} clicks`,
    );
    const crowd = new Crowd(targets, saleId, options.clicks);
    const seconds = await withProgress(crowd, options.buyers * options.clicks, () =>
      crowd.run(buyers, options.connections, interrupted),
    );
    if (interrupted.aborted) throw new SetupError('Interrupted, so nothing was checked.');

    const audit = await settledAudit(merchant, saleId);
    const stored = await confirmedPurchases(merchant, saleId);
    const checks = check(crowd, Math.min(options.stock, options.buyers), stored, audit);
    console.log(summary(crowd, seconds, audit, checks));
    if (checks.some(({ passed }) => !passed)) process.exitCode = 1;
  } finally {
    await merchant
      .call('PATCH', `/v1/sales/${saleId}`, { endsAt: new Date() })
      .catch((error: unknown) => console.error(`The sale is still open. ${describe(error)}`));
  }
}

function localUrl(): string {
  const url = matchingLocal()?.url;
  if (url) return url;
  throw new SetupError('Say where the service is with --url, or start "flash-sale local" here.');
}

/** New people every time, so that an earlier run has used none of their rate limit. */
function signUp(size: number, config: Config): Buyer[] {
  const run = randomUUID().slice(0, 8);
  return Array.from({ length: size }, (_, index) => {
    const id = `rush-${run}-${index}`;
    return { id, token: signToken(config, { sub: id, ttlSeconds: 86_400 }) };
  });
}

/** Gives the seconds that `work` took. */
async function withProgress(crowd: Crowd, clicks: number, work: () => Promise<void>) {
  const format = '{bar} {percentage}% | {value} of {total} clicks | {eta} s left';
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true }, Presets.rect);
  bar.start(clicks, 0);
  const timer = setInterval(() => bar.update(crowd.latencyMicros.count), 200);
  const startedMs = performance.now();
  try {
    await work();
    return (performance.now() - startedMs) / 1000;
  } finally {
    clearInterval(timer);
    bar.stop();
  }
}

/** Wins that were answered with 202 may still be on their way to Postgres. */
async function settledAudit(merchant: Merchant, saleId: string): Promise<AuditView> {
  const deadline = performance.now() + SETTLE_TIMEOUT_MS;
  for (;;) {
    const audit = await merchant.call<AuditView>('GET', `/v1/sales/${saleId}/audit`);
    if (audit.pending === 0 || performance.now() > deadline) return audit;
    await sleep(250);
  }
}

async function confirmedPurchases(merchant: Merchant, saleId: string): Promise<Holding[]> {
  const stored: Holding[] = [];
  const path = `/v1/sales/${saleId}/purchases`;
  for await (const { id, buyerId } of merchant.list<Holding>(path, {
    status: 'confirmed',
  })) {
    stored.push({ id, buyerId });
  }
  return stored;
}
