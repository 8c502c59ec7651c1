import { loadConfig } from './platform/config/load-config.js';
import { SetupError } from './platform/errors.js';
import { serve } from './serve.js';

try {
  const replica = await serve(loadConfig());
  await new Promise((resolve) => process.once('SIGTERM', resolve).once('SIGINT', resolve));
  await replica.stop();
  process.exit(0);
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error);
  process.exit(1);
}
