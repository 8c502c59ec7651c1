import { setTimeout as sleep } from 'node:timers/promises';
import { DataSource, MigrationExecutor } from 'typeorm';
import type { Config } from '../config/config.js';
import { SetupError, describe } from '../errors.js';
import { dataSourceOptions } from './data-source.js';
import { Session, only } from './database.js';

const LOCK_RETRY_MS = 100;

/** Applies the missing migrations and gives their names. Any number of processes may call it at once. */
export async function migrate(config: Config): Promise<string[]> {
  const dataSource = await connect(new DataSource(dataSourceOptions(config)));
  try {
    const runner = dataSource.createQueryRunner();
    await runner.query('SET idle_in_transaction_session_timeout = 60000');
    // A statement that waited for the lock would deadlock with its holder's concurrent index build.
    while (!(await tryLock(new Session(runner)))) await sleep(LOCK_RETRY_MS);
    const executor = new MigrationExecutor(dataSource, runner);
    executor.transaction = 'each';
    const applied = await executor.executePendingMigrations();
    return applied.map(({ name }) => name);
  } finally {
    await dataSource.destroy();
  }
}

/** TypeORM takes no lock of its own. This one ends with the connection. */
async function tryLock(session: Session): Promise<boolean> {
  const rows = await session.query<{ isTaken: boolean }>(
    `SELECT pg_try_advisory_lock(hashtext('flash-sale:migrations')) AS "isTaken"`,
  );
  return only(rows).isTaken;
}

export async function connect(dataSource: DataSource): Promise<DataSource> {
  return dataSource.initialize().catch((error: unknown) => {
    throw new SetupError(`Cannot connect to the Postgres of DATABASE_URL: ${describe(error)}`);
  });
}
