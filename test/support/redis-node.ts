import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { LOOPBACK, freePort } from '../../src/cli/local/servers/free-port.js';
import { RedisServer } from '../../src/cli/local/servers/redis-server.js';
import type { Launch } from '../../src/cli/local/servers/server-process.js';
import type { Certificates } from './certificates.js';
import { Faults } from './faults.js';

/** What the nodes of one deployment have in common. */
export interface Site {
  folder: string;
  password: string;
  certificates?: Certificates;
}

/** Keeps its configuration over restarts, because Sentinel records failovers in it. */
class NodeServer extends RedisServer {
  private launch?: Launch;

  private get isSentinel() {
    return this.options.settings.some((line) => line.startsWith('sentinel '));
  }

  protected override async prepare() {
    this.launch ??= await super.prepare();
    return {
      ...this.launch,
      args: [...this.launch.args, ...(this.isSentinel ? ['--sentinel'] : [])],
    };
  }

  protected override isReady() {
    return this.isSentinel ? this.logs.includes('+monitor') : super.isReady();
  }
}

export function clientOptions({ password, certificates }: Site) {
  return {
    password,
    tls: certificates && { ca: readFileSync(certificates.caFile) },
    lazyConnect: true,
    retryStrategy: () => 50,
    maxRetriesPerRequest: 200,
  };
}

/** One Redis process, with a client that talks to it alone. */
export class RedisNode extends Faults {
  readonly url: string;
  readonly client: Redis;
  readonly server: RedisServer;

  private constructor(
    site: Site,
    readonly port: number,
    settings: string[],
  ) {
    super();
    const { folder, password, certificates } = site;
    this.server = new NodeServer({
      folder: join(folder, `redis-${port}`),
      port,
      password,
      settings: [...(certificates ? tlsSettings(port, certificates) : []), ...settings],
    });
    this.url = certificates ? this.server.url.replace('redis:', 'rediss:') : this.server.url;
    this.client = new Redis(port, LOOPBACK, clientOptions(site)).on('error', () => {});
  }

  /** Not yet started. */
  static async create(site: Site, settings: string[]) {
    return new RedisNode(site, await freePort(), settings);
  }

  protected get processes() {
    return [this.server];
  }

  async isPrimary() {
    return this.server.running && !this.frozen && (await this.client.role())[0] === 'master';
  }
}

function tlsSettings(port: number, { caFile, certFile, keyFile }: Certificates) {
  return [
    'port 0',
    `tls-port ${port}`,
    `tls-ca-cert-file "${caFile}"`,
    `tls-cert-file "${certFile}"`,
    `tls-key-file "${keyFile}"`,
    'tls-auth-clients no',
    'tls-replication yes',
    'tls-cluster yes',
  ];
}
