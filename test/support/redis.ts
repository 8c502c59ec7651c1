import { Redis } from 'ioredis';
import { freePort } from '../../src/cli/local/servers/free-port.js';
import { RedisServer } from '../../src/cli/local/servers/redis-server.js';
import { newSecret } from '../../src/cli/local/servers/secret.js';
import { Faults } from './faults.js';

const READERS = {
  string: (client, key) => client.get(key),
  hash: (client, key) => client.hgetall(key).then(Object.entries),
  list: (client, key) => client.lrange(key, 0, -1),
  set: (client, key) => client.smembers(key),
  zset: (client, key) => client.zrange(key, '0', '-1', 'WITHSCORES'),
  stream: (client, key) => client.xrange(key, '-', '+'),
  none: () => [],
};

/** `stop()` saves a snapshot that `start()` loads; `kill()` loses all since the last snapshot. */
export class TestRedis extends Faults {
  readonly url: string;
  readonly client: Redis;

  private constructor(private readonly server: RedisServer) {
    super();
    this.url = server.url;
    this.client = new Redis(server.url, { retryStrategy: () => 50, maxRetriesPerRequest: 200 });
    this.client.on('error', () => {});
  }

  static async create(folder: string, settings: string[] = []) {
    const server = new RedisServer({
      folder,
      port: await freePort(),
      password: newSecret(),
      settings: ['save 86400 1', ...settings],
    });
    await server.start();
    return new TestRedis(server);
  }

  protected get processes() {
    return [this.server];
  }

  async wipe() {
    await this.client.flushall();
  }

  /** Every key's name and value, a line each. */
  async dump() {
    const lines = (await this.client.keys('*')).map(async (key) => {
      const value = await READERS[await this.client.type(key)](this.client, key);
      return `${key} ${[value].flat(Infinity).join(' ')}`;
    });
    return (await Promise.all(lines)).join('\n');
  }

  async close() {
    this.client.disconnect();
    await this.kill();
  }
}
