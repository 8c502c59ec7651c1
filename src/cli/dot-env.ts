import { readFileSync, statSync } from 'node:fs';
import { parseEnv } from 'node:util';

/** Fills in what the environment leaves blank. Node's loader mistakes a BOM for part of a name. */
export function loadDotEnv(): void {
  if (!statSync('.env', { throwIfNoEntry: false })?.isFile()) return;
  const text = new TextDecoder().decode(readFileSync('.env'));
  // Node 20 loses the setting that follows an indented comment or a line of spaces.
  const settings = parseEnv(text.replaceAll(/\s*[\r\n]\s*/g, '\n').trim());
  for (const [name, value] of Object.entries(settings)) process.env[name] ||= value;
}
