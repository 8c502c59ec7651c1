import assert from 'node:assert/strict';
import { Cluster, Redis } from 'ioredis';
import { LOOPBACK, freePort } from '../../src/cli/local/servers/free-port.js';
import { eventually } from './eventually.js';
import { allSettled } from './faults.js';
import { RedisNode, type Site, clientOptions } from './redis-node.js';

export const SENTINEL_NAME = 'shop';
const FAILURE_DETECTION_MS = 2000;
const SLOTS = 16_384;

export interface Topology {
  /** Primaries first, then their replicas in the same order. */
  nodes: RedisNode[];
  sentinels: RedisNode[];
  client: Redis | Cluster;
  /** Starts the nodes for the first time, and introduces them to each other. */
  form(): Promise<void>;
  /** Throws until the deployment can serve every key. */
  assertServing(): Promise<unknown>;
}

const startAll = (nodes: RedisNode[]) => allSettled(nodes.map((node) => node.start()));
const addressOf = ({ port }: RedisNode) => ({ host: LOOPBACK, port });
const replicated = (site: Site) => [`masterauth ${site.password}`, 'repl-diskless-sync-delay 0'];
export const inStep = (replica: RedisNode) =>
  eventually(async () => assert.match(await replica.client.info('replication'), /link_status:up/));

export async function standalone(site: Site, settings: string[]): Promise<Topology> {
  const node = await RedisNode.create(site, settings);
  return {
    nodes: [node],
    sentinels: [],
    client: node.client,
    form: () => node.start(),
    assertServing: () => node.client.ping(),
  };
}

/** A primary, its replica and three sentinels, all with one password. */
export async function sentinel(site: Site, settings: string[]): Promise<Topology> {
  const common = [...replicated(site), ...settings];
  const primary = await RedisNode.create(site, common);
  const replica = await RedisNode.create(site, [
    ...common,
    `replicaof ${LOOPBACK} ${primary.port}`,
  ]);
  const watching = [
    `sentinel monitor ${SENTINEL_NAME} ${LOOPBACK} ${primary.port} 2`,
    `sentinel auth-pass ${SENTINEL_NAME} ${site.password}`,
    `sentinel down-after-milliseconds ${SENTINEL_NAME} ${FAILURE_DETECTION_MS}`,
    `sentinel failover-timeout ${SENTINEL_NAME} ${2 * FAILURE_DETECTION_MS}`,
  ];
  const sentinels = await Promise.all([1, 2, 3].map(() => RedisNode.create(site, watching)));
  const options = clientOptions(site);
  const client = new Redis({
    ...options,
    name: SENTINEL_NAME,
    sentinels: sentinels.map(addressOf),
    sentinelPassword: site.password,
    sentinelRetryStrategy: options.retryStrategy,
    sentinelTLS: options.tls,
    enableTLSForSentinelMode: options.tls !== undefined,
    failoverDetector: true,
  });
  return {
    nodes: [primary, replica],
    sentinels,
    client,
    async form() {
      await primary.start();
      await replica.start();
      await inStep(replica);
      await startAll(sentinels);
      for (const { client } of sentinels) {
        await eventually(async () => assert.match(await client.info(), /slaves=1,sentinels=3/));
      }
    },
    assertServing: () => client.ping(),
  };
}

/** Three primaries, and optionally a replica of each. */
export async function cluster(site: Site, settings: string[], replicas = false): Promise<Topology> {
  const busPorts = await Promise.all(Array.from({ length: replicas ? 6 : 3 }, () => freePort()));
  const common = ['cluster-enabled yes', `cluster-node-timeout ${FAILURE_DETECTION_MS}`];
  const nodes = await Promise.all(
    busPorts.map((port) =>
      RedisNode.create(site, [...common, `cluster-port ${port}`, ...replicated(site), ...settings]),
    ),
  );
  const primaries = nodes.slice(0, 3);
  const { password, tls, retryStrategy } = clientOptions(site);
  return {
    nodes,
    sentinels: [],
    client: new Cluster(nodes.map(addressOf), {
      lazyConnect: true,
      clusterRetryStrategy: retryStrategy,
      redisOptions: { password, tls },
    }),
    async form() {
      await startAll(nodes);
      const firstSlot = (index: number) => Math.round((index * SLOTS) / primaries.length);
      for (const [index, { client }] of nodes.entries()) {
        await client.cluster('SET-CONFIG-EPOCH', index + 1);
        if (index < primaries.length) {
          await client.call('CLUSTER', 'ADDSLOTSRANGE', firstSlot(index), firstSlot(index + 1) - 1);
        }
        for (const [other, { port }] of nodes.slice(0, index).entries()) {
          await client.call('CLUSTER', 'MEET', LOOPBACK, port, busPorts[other]);
        }
      }
      const follow = async (replica: RedisNode, index: number) => {
        const primaryId = await primaries[index].client.cluster('MYID');
        await eventually(() => replica.client.cluster('REPLICATE', primaryId));
        await inStep(replica);
        // A primary votes only for a replica that it has heard of.
        for (const { client } of primaries) {
          await eventually(async () => assert.ok((await client.cluster('REPLICAS', primaryId))[0]));
        }
      };
      await allSettled(nodes.slice(primaries.length).map(follow));
    },
    async assertServing() {
      for (const { client } of nodes) assert.match(await client.cluster('INFO'), /state:ok/);
    },
  };
}
