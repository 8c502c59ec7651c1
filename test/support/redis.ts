import type { RedisMode } from '../../src/platform/config/config.js';
import { eventually } from './eventually.js';
import { Faults } from './faults.js';
import type { RedisNode, Site } from './redis-node.js';
import { type Topology, cluster, sentinel, standalone } from './redis-topologies.js';

const TOPOLOGIES = { standalone, sentinel, cluster };

const READERS = {
  string: (client, key) => client.get(key),
  hash: (client, key) => client.hgetall(key).then(Object.entries),
  list: (client, key) => client.lrange(key, 0, -1),
  set: (client, key) => client.smembers(key),
  zset: (client, key) => client.zrange(key, '0', '-1', 'WITHSCORES'),
  stream: (client, key) => client.xrange(key, '-', '+'),
  none: () => [],
};

/**
 * A shop's Redis, of one node or many; each method acts on them all.
 * `stop()` saves a snapshot that `start()` loads, and `kill()` loses all since the last snapshot.
 */
export class TestRedis extends Faults {
  private formed = false;

  private constructor(private readonly topology: Topology) {
    super();
    topology.client.on('error', () => {});
  }

  /** Not yet started. `settings` are lines of redis.conf. */
  static async create(site: Site, mode: RedisMode, settings: string[], clusterReplicas?: boolean) {
    return new TestRedis(
      await TOPOLOGIES[mode](site, ['save 86400 1', ...settings], clusterReplicas),
    );
  }

  /** Those that hold data: the first primaries, then their replicas in the same order. */
  get nodes() {
    return this.topology.nodes;
  }

  get sentinels() {
    return this.topology.sentinels;
  }

  get client() {
    return this.topology.client;
  }

  /** As REDIS_URL wants it. */
  get url() {
    return (this.sentinels.length > 0 ? this.sentinels : this.nodes).map(({ url }) => url).join();
  }

  protected get processes() {
    return [...this.nodes, ...this.sentinels].map(({ server }) => server);
  }

  override async start() {
    await (this.formed ? super.start() : this.topology.form());
    this.formed = true;
    await eventually(() => this.topology.assertServing());
  }

  /** The nodes that are running as primaries now. */
  async primaries() {
    const answers = await Promise.all(this.nodes.map((node) => node.isPrimary()));
    return this.nodes.filter((_, index) => answers[index]);
  }

  async wipe() {
    await this.onPrimaries(({ client }) => client.flushall());
  }

  /** Unlike `client.keys`, it covers the whole of a Cluster. */
  keys(pattern = '*') {
    return this.onPrimaries(({ client }) => client.keys(pattern));
  }

  /** Every key's name and value, a line each. */
  async dump() {
    const lines = (await this.keys()).map(async (key) => {
      const value = await READERS[await this.client.type(key)](this.client, key);
      return [key, value].flat(Infinity).join(' ');
    });
    return (await Promise.all(lines)).join('\n');
  }

  async close() {
    for (const { client } of [this, ...this.nodes, ...this.sentinels]) client.disconnect();
    await this.kill();
  }

  private async onPrimaries<T>(action: (node: RedisNode) => Promise<T>) {
    const primaries = await this.primaries();
    if (primaries.length === 0) throw new Error('No Redis primary is running.');
    return (await Promise.all(primaries.map(action))).flat();
  }
}
