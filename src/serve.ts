import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Logger, type INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { AppModule } from './app.module.js';
import { ApiDocument } from './openapi/api-document.js';
import { Background } from './platform/async/background.js';
import { Config } from './platform/config/config.js';
import { SetupError, describe } from './platform/errors.js';
import { corsOptions } from './platform/http/cors.js';
import { Health } from './platform/http/health.js';
import { HttpAdapter } from './platform/http/http-adapter.js';
import { CommandLogger, JsonLogger } from './platform/telemetry/log.js';

/** Enough for the whole crowd's connections to wait for `accept`, rather than be dropped. */
const LISTEN_BACKLOG = 8192;

/** Requests are answered within seconds; only a long download can still be open after this. */
const CLOSE_GRACE_MS = 10_000;

export interface Replica {
  readonly url: string;
  stop(): Promise<void>;
}

/** Starts one replica: HTTP, workers and the scheduler. */
export async function serve(config: Config): Promise<Replica> {
  // Requests wait for Redis in batches, so V8 sees their objects outlive a collection and starts to
  // make them in the old generation. There, each one is garbage that takes time and memory.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // With memory to spare, V8 lets the heap grow to four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=30');

  const logger = new JsonLogger(config.LOG_LEVEL);
  const app = await NestFactory.create<NestFastifyApplication>(
    AppModule.forRoot(config),
    new HttpAdapter(config),
    { logger, abortOnError: false },
  );
  if (config.CORS_ORIGINS) app.enableCors(corsOptions(config.CORS_ORIGINS));
  app.get(ApiDocument).describe(app);

  await app.init();
  const listening = app.listen({ port: config.PORT, host: config.HOST, backlog: LISTEN_BACKLOG });
  await listening.catch(async (error: unknown) => {
    await app.close();
    throw new SetupError(`Cannot listen on HOST and PORT: ${describe(error)}`);
  });
  app.get(Background).start();

  const url = await app.getUrl();
  Logger.log(`Listening on ${url}`, 'Replica');
  return { url, stop: () => drain(app, config) };
}

/** Runs `work` with the service's modules, but with no HTTP and no background work. */
export async function withApp<T>(
  config: Config,
  work: (app: INestApplicationContext) => Promise<T>,
): Promise<T> {
  const options = { logger: new CommandLogger(), abortOnError: false } as const;
  const app = await NestFactory.createApplicationContext(AppModule.forRoot(config), options);
  try {
    return await work(app);
  } finally {
    await app.close();
  }
}

/** Nest's own shutdown stops the workers first, and the winners still waiting need them. */
async function drain(app: NestFastifyApplication, config: Config): Promise<void> {
  const server = app.getHttpServer();
  app.get(Health).isDraining = true;
  server.prependListener('request', (_: IncomingMessage, response: ServerResponse) => {
    response.shouldKeepAlive = false;
  });
  await sleep(config.DRAIN_SECONDS * 1000);

  const closeIdle = setInterval(() => server.closeIdleConnections(), 100);
  const closeAll = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(closeIdle);
  clearTimeout(closeAll);
  await app.close();
}
