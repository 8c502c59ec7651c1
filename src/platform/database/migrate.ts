import { DataSource, MigrationExecutor } from 'typeorm';
import type { Config } from '../config/config.js';
import { SetupError, describe } from '../errors.js';
import { dataSourceOptions } from './data-source.js';

/** Applies the missing migrations and gives their names. Any number of processes may call it at once. */
export async function migrate(config: Config): Promise<string[]> {
  const dataSource = await connect(new DataSource(dataSourceOptions(config)));
  try {
    const runner = dataSource.createQueryRunner();
    await runner.query('SET idle_in_transaction_session_timeout = 60000');
    // TypeORM takes no lock of its own. This one ends with the connection.
    await runner.query(`SELECT pg_advisory_lock(hashtext('flash-sale:migrations'))`);
    const applied = await new MigrationExecutor(dataSource, runner).executePendingMigrations();
    return applied.map(({ name }) => name);
  } finally {
    await dataSource.destroy();
  }
}

export async function connect(dataSource: DataSource): Promise<DataSource> {
  return dataSource.initialize().catch((error: unknown) => {
    throw new SetupError(`Cannot connect to the Postgres of DATABASE_URL: ${describe(error)}`);
  });
}
