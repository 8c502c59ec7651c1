import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseEnv } from 'node:util';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import type { Env } from './build.js';

export const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const readRoot = (path: string) => readFileSync(fromRoot(path), 'utf8');

/** Compose's services, as they are with no .env. */
export const services = load(readRoot('docker-compose.yml').replaceAll(/\$\{\w+:-(.*?)\}/g, '$1'), {
  schema: CORE_SCHEMA.withTags(mergeTag),
}).services;

/** Runs the `secrets` service with `folder` as its volume, and gives the settings that it wrote. */
export function generateSettings(folder: string, env: Env = {}) {
  execFileSync(process.execPath, [fromRoot('deploy/compose/secrets.js')], {
    cwd: folder,
    env: { ...services.secrets.environment, ...env },
  });
  return parseEnv(readFileSync(join(folder, '.env'), 'utf8'));
}
