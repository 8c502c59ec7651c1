import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '../../src/cli/local/servers/free-port.js';
import { PostgresServer } from '../../src/cli/local/servers/postgres-server.js';
import { newSecret } from '../../src/cli/local/servers/secret.js';
import pg from 'pg';
import { DATA_DIRECTORY } from './machine.js';

/** A Postgres with its default settings, fsync included, in which each `Shop` gets a database. */
export async function withPostgres(work) {
  const folder = join(DATA_DIRECTORY, 'postgres');
  await rm(folder, { recursive: true, force: true });
  const server = new PostgresServer({ folder, port: await freePort(), password: newSecret() });
  await server.start();
  process.env.TEST_SHARED_POSTGRES_URL = server.url;

  async function sql(text) {
    const client = new pg.Client(server.url);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }

  /** Only for scenarios that need pg_stat_statements, since it costs every statement a little. */
  async function countStatements() {
    await sql(`ALTER SYSTEM SET shared_preload_libraries = 'pg_stat_statements'`);
    await server.stop();
    await server.start();
    await sql('CREATE EXTENSION pg_stat_statements');
  }

  try {
    return await work({ sql, countStatements });
  } finally {
    await server.stop();
    await rm(folder, { recursive: true });
  }
}
