import { ConsoleLogger, Logger, type LoggerService, type LogLevel } from '@nestjs/common';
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

/** Warnings and errors as plain lines on standard error, since programs read a command's output. */
export class CommandLogger implements LoggerService {
  log(): void {}

  warn(message: unknown): void {
    console.error(describe(message));
  }

  error(message: unknown, ...rest: unknown[]): void {
    // Nest also throws a failed start, and the command prints that.
    if (rest.at(-1) !== 'ExceptionHandler') this.warn(message);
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
