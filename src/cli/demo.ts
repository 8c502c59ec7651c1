import { SetupError } from '../platform/errors.js';
import { welcome } from './local/welcome.js';
import { commandConfig } from './settings.js';

export interface DemoOptions {
  url: string;
  publicUrl?: string;
}

export async function demo({ url, publicUrl }: DemoOptions): Promise<void> {
  const config = commandConfig('JWT_');
  if (!config.JWT_SECRET) {
    throw new SetupError(
      'The demo signs its own tokens, so it needs JWT_SECRET, not JWT_JWKS_URL.',
    );
  }
  console.log((await welcome(url, config, true, publicUrl)).join('\n\n'));
}
