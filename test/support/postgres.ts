import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { freePort } from '../../src/cli/local/servers/free-port.js';
import { PostgresServer } from '../../src/cli/local/servers/postgres-server.js';
import { newSecret } from '../../src/cli/local/servers/secret.js';
import { Faults } from './faults.js';

/** A database of the shop's own: in the Jest run's shared server, or in a server of its own. */
export class TestPostgres extends Faults {
  private readonly pool: pg.Pool;

  private constructor(
    readonly url: string,
    private readonly server?: PostgresServer,
  ) {
    super();
    this.pool = new pg.Pool({ connectionString: url });
    // Idle connections break whenever a test kills the server.
    this.pool.on('error', () => {});
  }

  static async create(folder: string, ownServer = false) {
    const sharedUrl = process.env.TEST_SHARED_POSTGRES_URL;
    if (sharedUrl && !ownServer) {
      const name = `shop_${randomUUID().replaceAll('-', '')}`;
      const shared = new TestPostgres(sharedUrl);
      await shared.sql(`CREATE DATABASE ${name}`).finally(() => shared.close());
      return new TestPostgres(new URL(name, sharedUrl).href);
    }
    const port = await freePort();
    const server = new PostgresServer({ folder, port, password: newSecret(), throwaway: true });
    await server.start();
    return new TestPostgres(server.url, server);
  }

  protected get processes() {
    if (!this.server)
      throw new Error('This Postgres is shared. Give the shop `ownPostgres: true`.');
    return [this.server];
  }

  async sql(text: string, params?: unknown[]) {
    return (await this.pool.query(text, params)).rows;
  }

  async close() {
    if (this.server) await this.stop();
    await this.pool.end();
  }
}
