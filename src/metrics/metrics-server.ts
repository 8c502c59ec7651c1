import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { fastify } from 'fastify';
import { prometheusContentType } from 'prom-client';
import { Config } from '../platform/config/config.js';
import { SetupError, describe } from '../platform/errors.js';
import { Scraper } from './scraper.js';

/** A server of its own, so that no routing mistake can put the metrics on the public port. */
@Injectable()
export class MetricsServer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly server = fastify({ forceCloseConnections: true });

  constructor(
    private readonly config: Config,
    private readonly publicServer: HttpAdapterHost,
    scraper: Scraper,
  ) {
    this.server.get('/metrics', async (_, reply) =>
      reply.type(prometheusContentType).send(await scraper.scrape()),
    );
  }

  async onApplicationBootstrap(): Promise<void> {
    // A one-off command has no HTTP, and runs beside a replica that holds the port.
    if (!this.publicServer.httpAdapter) return;
    const { HOST: host, METRICS_PORT: port } = this.config;
    await this.server.listen({ host, port }).catch((error: unknown) => {
      throw new SetupError(`Cannot listen on METRICS_PORT: ${describe(error)}`);
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.server.close();
  }
}
