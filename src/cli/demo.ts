import { commandConfig } from './settings.js';
import { welcome } from './welcome.js';

export interface DemoOptions {
  url: string;
  publicUrl?: string;
}

export async function demo({ url, publicUrl }: DemoOptions): Promise<void> {
  const config = commandConfig('JWT_');
  console.log((await welcome(url, config, true, publicUrl)).join('\n\n'));
}
