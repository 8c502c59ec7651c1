import type { Config } from '../platform/config/config.js';
import { loadConfig, withoutBlanks } from '../platform/config/load-config.js';
import { SetupError } from '../platform/errors.js';
import { type RunningLocal, type Secrets, keptSecrets, runningLocal } from './local/data-folder.js';

type Env = NodeJS.ProcessEnv;

export const DEMO_ORG = 'demo';
export const STORES = ['DATABASE_URL', 'REDIS_URL'] as const;
const KEY_SOURCES = ['JWT_SECRET', 'JWT_SECRET_FILE', 'JWT_JWKS_URL'];

/** Falls back on the secret that `local` generated, when no other way to verify tokens is set. */
export function withLocalKey(env: Env, secrets: Secrets | undefined): Env {
  if (!secrets || namesKey(env)) return env;
  return { JWT_SECRET: secrets.jwt, JWT_DEFAULT_ORG: DEMO_ORG, ...env };
}

/** The `local` that runs in this folder, unless the environment points at other stores. */
export function matchingLocal(): RunningLocal | undefined {
  const given = withoutBlanks(process.env);
  const local = runningLocal();
  const isOther = STORES.some((name) => given[name] && given[name] !== local?.settings[name]);
  return isOther ? undefined : local;
}

/** The settings for a command that may be running beside `local`. See `loadConfig` for `prefix`. */
export function commandConfig(prefix?: string): Config {
  const given = withoutBlanks(process.env);
  const inherited = Object.entries(matchingLocal()?.settings ?? {}).filter(
    ([name]) => !(KEY_SOURCES.includes(name) && namesKey(given)),
  );
  const env = { ...Object.fromEntries(inherited), ...given };
  try {
    return loadConfig(withLocalKey(env, keptSecrets()), prefix);
  } catch (error) {
    if (!(error instanceof SetupError) || [...STORES, ...KEY_SOURCES].some((name) => name in env)) {
      throw error;
    }
    throw new SetupError(`${error.message}\nSet them, or start "flash-sale local" in this folder.`);
  }
}

function namesKey(env: Env): boolean {
  return KEY_SOURCES.some((name) => env[name]);
}
