import type { INestApplicationContext } from '@nestjs/common';
import { withApp } from '../serve.js';
import { commandConfig } from './settings.js';

/** Runs `work` with the service's modules. Only `migrate` and a replica may change the schema. */
export function besideService<T>(work: (app: INestApplicationContext) => Promise<T>): Promise<T> {
  return withApp(Object.assign(commandConfig(), { MIGRATE_ON_START: false }), work);
}
