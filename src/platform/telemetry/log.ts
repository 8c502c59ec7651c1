import { ConsoleLogger, Logger, type LogLevel } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Unavailable, describe } from '../errors.js';

const BOOT_CHATTER = new Set(['InstanceLoader', 'RoutesResolver', 'RouterExplorer', 'NestFactory']);

/** One JSON object a line, on standard output. */
export class JsonLogger extends ConsoleLogger {
  constructor(level: LogLevel) {
    super({ json: true, logLevels: [level] });
  }

  override log(message: unknown, ...rest: unknown[]): void {
    if (!BOOT_CHATTER.has(String(rest.at(-1)))) super.log(message, ...rest);
  }
}

const recentlyLogged = new LRUCache<string, true>({ max: 100, ttl: 10_000 });

/** Logs a fault at most once in ten seconds, since an outage repeats it for every request. */
export function logFault(context: string, error: unknown): void {
  const message = describe(error);
  if (recentlyLogged.has(context + message)) return;
  recentlyLogged.set(context + message, true);
  if (error instanceof Unavailable) Logger.warn(message, context);
  else Logger.error(message, error instanceof Error ? error.stack : undefined, context);
}
