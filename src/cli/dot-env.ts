import { readFileSync, statSync } from 'node:fs';
import { parseEnv } from 'node:util';

/** Fills in what the environment leaves blank. Node's loader mistakes a BOM for part of a name. */
export function loadDotEnv(): void {
  if (!statSync('.env', { throwIfNoEntry: false })?.isFile()) return;
  const settings = parseEnv(new TextDecoder().decode(readFileSync('.env')));
  for (const [name, value] of Object.entries(settings)) process.env[name] ||= value;
}
