import { DefaultNamingStrategy, type DataSourceOptions } from 'typeorm';
import type { Config } from '../config/config.js';
import { snakeCase } from './columns.js';
import { migrations } from './migrations/index.js';

/** How long a request waits for Postgres, the wait for a connection included. */
export const DATABASE_DEADLINE_MS = 2000;

class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return snakeCase(property);
  }
}

export function dataSourceOptions(config: Config): DataSourceOptions {
  return {
    type: 'postgres',
    url: config.DATABASE_URL,
    applicationName: 'flash-sale',
    poolSize: config.DATABASE_POOL_SIZE,
    connectTimeoutMS: DATABASE_DEADLINE_MS,
    parseInt8: true,
    installExtensions: false,
    uuidExtension: 'pgcrypto',
    namingStrategy: new SnakeCaseColumns(),
    migrations,
    extra: {
      keepAlive: true,
      // A frozen replica must not keep a sale's row locked.
      idle_in_transaction_session_timeout: DATABASE_DEADLINE_MS,
      // Otherwise each statement that we give up on keeps its backend until it gets its lock.
      // This setting is why Postgres must be 14 or later.
      options: '-c client_connection_check_interval=500',
    },
  };
}
