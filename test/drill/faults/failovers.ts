import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from 'ioredis';
import { LOOPBACK } from '../../../src/cli/local/servers/free-port.js';
import { type Shop, eventually } from '../../support/index.js';
import type { RedisNode } from '../../support/redis-node.js';
import { SENTINEL_NAME, inStep } from '../../support/redis-topologies.js';
import { saleKey } from '../stores.js';
import type { Fault } from './fault.js';

const ELECTION_MS = 40_000;

const passwordOf = ({ server }: RedisNode) => server.options.password;
const isRunning = ({ server, frozen }: RedisNode) => server.running && !frozen;
const stoppedNode = ({ redis }: Shop) => redis.nodes.find((node) => !isRunning(node));

async function slotOf({ redis }: Shop, key: string) {
  return redis.nodes.find(isRunning).client.cluster('KEYSLOT', key);
}

async function ownerOf({ redis }: Shop, slot: number, asked = redis.nodes.find(isRunning)) {
  const ranges = await asked.client.cluster('SLOTS');
  const [, , [, port]] = ranges.find(([first, last]) => first <= slot && slot <= last);
  return redis.nodes.find((node) => node.port === port);
}

/** A key at a time, so that for a while a script's keys are on two nodes. */
async function moveSlot(shop: Shop, slot: number) {
  const primaries = await shop.redis.primaries();
  const from = await ownerOf(shop, slot);
  const to = primaries.find((node) => node !== from);
  const [fromId, toId] = await Promise.all([from, to].map(({ client }) => client.cluster('MYID')));
  await to.client.cluster('SETSLOT', slot, 'IMPORTING', fromId);
  await from.client.cluster('SETSLOT', slot, 'MIGRATING', toId);
  for (let pauses = 4; ; pauses--) {
    const keys = await from.client.cluster('GETKEYSINSLOT', slot, pauses > 0 ? 1 : 100);
    if (keys.length === 0) break;
    const how = [0, 5000, 'REPLACE', 'AUTH', passwordOf(to), 'KEYS', ...keys];
    await from.client.call('MIGRATE', LOOPBACK, to.port, '', ...how);
    if (pauses > 0) await sleep(100);
  }
  for (const { client } of new Set([to, from, ...primaries])) {
    await client.cluster('SETSLOT', slot, 'NODE', toId);
  }
}

function clusterFailover(fell: (primary: RedisNode) => Promise<void>): Fault {
  return {
    stage: 'cluster',
    setsRedisBack: true,
    async strike(scene) {
      const { shop, busy, quiet } = scene;
      const key = ['{bull}', saleKey(busy.sale.id), saleKey(quiet.sale.id)][(scene.seed - 1) % 3];
      const slot = await slotOf(shop, key);
      const primary = await ownerOf(shop, slot);
      await scene.surge();
      await fell(primary);
      await eventually(async () => {
        for (const node of shop.redis.nodes.filter(isRunning)) {
          assert.ok((await ownerOf(shop, slot, node)) !== primary, 'no replica took over');
          assert.match(await node.client.cluster('INFO'), /state:ok/);
        }
      }, ELECTION_MS);
      // The checker's own client must not wait on the fallen node.
      await new Promise((resolve) => (shop.redis.client as Cluster).refreshSlotsCache(resolve));
    },
    async restore({ shop }) {
      const fallen = stoppedNode(shop);
      fallen.resume();
      await fallen.start();
      await inStep(fallen);
      for (const { client } of shop.redis.nodes) {
        await eventually(async () => assert.doesNotMatch(await client.cluster('NODES'), /,fail/));
      }
    },
  };
}

export const FAILOVER_FAULTS: Record<string, Fault> = {
  'sentinel-failover': {
    stage: 'sentinel',
    setsRedisBack: true,
    async strike(scene) {
      const { redis } = scene.shop;
      const [primary] = await redis.primaries();
      const heir = redis.nodes.find((node) => node !== primary);
      // The heir is cut off first, so all that the primary takes from here on is lost.
      await heir.client.config('SET', 'masterauth', 'wrong');
      await primary.client.client('KILL', 'TYPE', 'REPLICA');
      await scene.surge();
      await sleep(500);
      await primary.kill();
      await heir.client.config('SET', 'masterauth', passwordOf(heir));
      for (const { client } of redis.sentinels) {
        const named = () => client.call('SENTINEL', 'GET-MASTER-ADDR-BY-NAME', SENTINEL_NAME);
        await eventually(async () => assert.equal((await named())[1], `${heir.port}`), ELECTION_MS);
      }
    },
    async restore({ shop }) {
      const [primary] = await shop.redis.primaries();
      const fallen = stoppedNode(shop);
      await fallen.start();
      await fallen.client.replicaof(LOOPBACK, primary.port);
      await inStep(fallen);
      for (const { client } of shop.redis.sentinels) {
        const replicas = async () =>
          String(await client.call('SENTINEL', 'REPLICAS', SENTINEL_NAME));
        await eventually(async () => assert.match(await replicas(), /flags,slave,.*status,ok/));
      }
    },
  },

  'cluster-primary-killed': clusterFailover((primary) => primary.kill()),

  // As when its host vanishes: no connection is closed, so clients have to notice the silence.
  'cluster-primary-frozen': clusterFailover(async (primary) => primary.freeze()),

  'cluster-slot-moved': {
    stage: 'cluster',
    setsRedisBack: true,
    async strike(scene) {
      const { shop, busy, quiet } = scene;
      await scene.surge();
      const keys = [saleKey(quiet.sale.id), saleKey(busy.sale.id), '{bull}', '{products.get}'];
      for (const key of keys) await moveSlot(shop, await slotOf(shop, key));
    },
  },
};
