import { once } from 'node:events';
import { loadConfig } from './platform/config/load-config.js';
import { SetupError } from './platform/errors.js';
import { interruption } from './platform/interruption.js';
import { serve } from './serve.js';

try {
  const replica = await serve(loadConfig());
  await once(interruption(), 'abort');
  await replica.stop();
  process.exit(0);
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error);
  process.exit(1);
}
