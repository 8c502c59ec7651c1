// Jest does not map module names here, so this takes the servers' code from the build.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../../dist/cli/local/servers/free-port.js';
import { PostgresServer } from '../../dist/cli/local/servers/postgres-server.js';
import { installMissingServers } from '../../dist/cli/local/servers/programs.js';
import { newSecret } from '../../dist/cli/local/servers/secret.js';
import { provideChromium } from './chromium.js';

export default async function startSharedPostgres() {
  await installMissingServers();
  process.env.TEST_CHROMIUM = await provideChromium();
  globalThis.sharedPostgres = new PostgresServer({
    folder: mkdtempSync(join(tmpdir(), 'flash-sale-postgres-')),
    port: await freePort(),
    password: newSecret(),
    throwaway: true,
  });
  await globalThis.sharedPostgres.start();
  process.env.TEST_SHARED_POSTGRES_URL = globalThis.sharedPostgres.url;
}
