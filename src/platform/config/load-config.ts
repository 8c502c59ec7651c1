import { readFileSync } from 'node:fs';
import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { SetupError, describe } from '../errors.js';
import { Config } from './config.js';

/**
 * Reads the settings, or throws a `SetupError` that lists every bad one.
 * A command that needs only some of them names their prefix, such as `JWT_`.
 */
export function loadConfig(env: NodeJS.ProcessEnv = process.env, prefix = ''): Config {
  const { JWT_SECRET_FILE, ...given } = withoutBlanks(env);
  const faults: string[] = [];
  if ([given.JWT_SECRET, JWT_SECRET_FILE, given.JWT_JWKS_URL].filter(Boolean).length !== 1) {
    faults.push('JWT_SECRET, JWT_SECRET_FILE or JWT_JWKS_URL must be set, and only one of them');
  } else if (JWT_SECRET_FILE) {
    try {
      given.JWT_SECRET = new TextDecoder().decode(readFileSync(JWT_SECRET_FILE)).trim();
    } catch (error) {
      faults.push(`JWT_SECRET_FILE cannot be read: ${describe(error)}`);
    }
  }

  const config = plainToInstance(Config, given);
  faults.push(
    ...validateSync(config).flatMap(({ constraints }) => Object.values(constraints ?? {})),
    ...conflicts(config),
  );
  const relevant = faults.filter((fault) => fault.startsWith(prefix));
  if (relevant.length > 0) throw new SetupError('The settings are not valid:', relevant);
  return config;
}

/** Trims the variables, and drops the blank ones, which mean "not set". */
export function withoutBlanks(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

function* conflicts(config: Config): Generator<string> {
  const companions = [
    ['JWT_JWKS_URL', 'JWT_ISSUER'],
    ['JWT_JWKS_URL', 'JWT_AUDIENCE'],
    ['SMTP_URL', 'MAIL_FROM'],
    ['WEBHOOK_URL', 'WEBHOOK_SECRET'],
  ] as const;
  for (const [name, needed] of companions) {
    if (config[name] && !config[needed]) yield `${needed} is required with ${name}`;
  }

  if (config.METRICS_PORT === config.PORT) yield 'METRICS_PORT must differ from PORT';

  for (const role of ['REDIS', 'CACHE_REDIS'] as const) {
    const urls = config[`${role}_URL`];
    const mode = config[`${role}_MODE`] ?? 'standalone';
    if (urls && mode === 'standalone' && urls.length > 1) {
      yield `${role}_URL lists several servers, so ${role}_MODE must be sentinel or cluster`;
    }
    const sentinelName = config[`${role}_SENTINEL_NAME`] ?? config.REDIS_SENTINEL_NAME;
    if (mode === 'sentinel' && !sentinelName) {
      yield `${role}_SENTINEL_NAME is required when ${role}_MODE is sentinel`;
    }
  }
}
