/** The peers take the service's own variables, so that the harness starts every server alike. */
export function setting(name: string, fallback?: string): string {
  const value = process.env[name] ?? fallback;
  if (value === undefined) throw new Error(`${name} is not set`);
  return value;
}

export const HOST = '127.0.0.1';
export const PORT = Number(setting('PORT'));
export const WINDOW_SECONDS = 60;
export const BUYER_QUOTA = 100;
export const ANONYMOUS_QUOTA = Number(setting('RATE_LIMIT_ANONYMOUS', '6000'));
export const CACHE_TTL_MS = 30 * 60_000;
