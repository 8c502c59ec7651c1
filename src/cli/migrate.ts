import { migrate } from '../platform/database/migrate.js';
import { commandConfig } from './settings.js';

export async function migrateDatabase(): Promise<void> {
  for (const name of await migrate(commandConfig('DATABASE_'))) console.log(`Applied ${name}`);
  console.log('The database is up to date.');
}
