import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { Config } from '../src/platform/config/config.js';
import { loadConfig } from '../src/platform/config/load-config.js';
import { generateSettings, readRoot, services } from './support/compose.js';

const matches = (path: string, pattern: RegExp) =>
  [...readRoot(path).matchAll(pattern)].map(([, match]) => match);

describe('.env.example', () => {
  const shown = parseEnv(matches('.env.example', /^(?:# )?([A-Z_]+=.*)$/gm).join('\n'));

  test('names every setting, and no other', () => {
    const settings = new Set([
      ...matches('src/platform/config/config.ts', /readonly ([A-Z_]+)/g),
      ...matches('docker-compose.yml', /\$\{(\w+)/g),
      'JWT_SECRET_FILE',
    ]);
    expect(Object.keys(shown).sort()).toEqual([...settings].sort());
  });

  test('shows the real defaults', () => {
    const defaults = Object.entries(new Config()).map(([name, value]) => [name, String(value)]);
    expect(shown).toMatchObject(Object.fromEntries(defaults));
  });

  test('sets nothing when it is copied as it is', () => {
    expect(Object.values(parseEnv(readRoot('.env.example'))).filter(Boolean)).toEqual([]);
  });
});

describe('Compose', () => {
  let volume: string;
  beforeEach(() => void (volume = mkdtempSync(join(tmpdir(), 'flash-sale-secrets-'))));
  afterEach(() => rmSync(volume, { recursive: true }));

  test('publishes only the balancer and Mailpit, on loopback', () => {
    const published = Object.entries(services).filter(([, service]) => service.ports);
    expect(published.map(([name, { ports }]) => [name, ports])).toEqual([
      ['balancer', ['127.0.0.1:3000:3000']],
      ['mailpit', ['127.0.0.1:8025:8025']],
    ]);
  });

  test('generates valid secrets once, and keeps them private', () => {
    const settings = generateSettings(volume);
    const config = loadConfig({ ...services['replica-1'].environment, ...settings });
    expect(config.JWT_SECRET).toMatch(/^[\da-f]{64}$/);
    expect(generateSettings(volume)).toEqual(settings);
    expect(statSync(join(volume, '.env')).mode & 0o077).toBe(0);
  });

  test("stands back for the operator's identity provider and mail server", () => {
    generateSettings(volume);
    const own = { JWT_JWKS_URL: 'https://id.example/keys', SMTP_URL: 'smtp://mail.example' };
    expect(Object.keys(generateSettings(volume, own)).sort()).toEqual([
      'CACHE_REDIS_URL',
      'DATABASE_URL',
      'REDIS_URL',
    ]);
  });
});
