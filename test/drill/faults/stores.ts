import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Faults } from '../../support/faults.js';
import type { Shop } from '../../support/index.js';
import { FREEZE_MS, type Fault } from './fault.js';

function frozen(storesOf: (shop: Shop) => Faults[]): Fault {
  return {
    stage: 'standalone',
    async strike(scene) {
      await scene.surge();
      for (const store of storesOf(scene.shop)) store.freeze();
      await sleep(FREEZE_MS);
      for (const store of storesOf(scene.shop)) store.resume();
    },
  };
}

export const STORE_FAULTS: Record<string, Fault> = {
  'redis-down-30s': {
    stage: 'standalone',
    setsRedisBack: true,
    async strike(scene) {
      await scene.surge();
      await scene.shop.redis.stop();
      await sleep(30_000);
      await scene.shop.redis.start();
    },
  },

  'redis-wiped': {
    stage: 'standalone',
    async strike(scene) {
      await scene.surge();
      for (let wipes = 0; wipes < 3; wipes++) {
        await sleep(wipes * scene.roll(200));
        await scene.shop.redis.wipe();
      }
    },
  },

  'redis-old-snapshot': {
    stage: 'standalone',
    setsRedisBack: true,
    prepare: ({ shop }) => shop.redis.client.save(),
    async strike(scene) {
      await scene.surge();
      await sleep(200);
      await scene.shop.redis.kill();
      await scene.shop.redis.start();
      // Redis now offers units that are sold, to their owners and to newcomers.
      for (let round = 0; round < 4; round++) {
        scene.meanwhile(sleep(100 * round).then(() => scene.rush(scene.quiet.buyers)));
      }
    },
  },

  'redis-frozen': { ...frozen(({ redis }) => [redis]), setsRedisBack: true },

  'redis-out-of-memory': {
    stage: 'standalone',
    setsRedisBack: true,
    async strike(scene) {
      const { client } = scene.shop.redis;
      await scene.surge();
      await client.config('SET', 'maxmemory', '1');
      await sleep(3000);
      await assert.rejects(client.set('drill', 'full'), /OOM/);
      await client.config('SET', 'maxmemory', '0');
    },
  },

  'redis-scripts-flushed': {
    stage: 'standalone',
    isHarmless: true,
    async strike(scene) {
      await scene.surge();
      for (let flushes = 0; flushes < 5; flushes++) {
        await scene.shop.redis.client.script('FLUSH');
        await sleep(scene.roll(300));
      }
    },
  },

  'postgres-killed': {
    stage: 'standalone',
    async strike(scene) {
      await scene.surge();
      await scene.shop.postgres.kill();
      await sleep(2500);
      await scene.shop.postgres.start();
    },
  },

  'postgres-frozen': frozen(({ postgres }) => [postgres]),

  'both-frozen': { ...frozen(({ redis, postgres }) => [redis, postgres]), setsRedisBack: true },

  'replies-dropped': {
    stage: 'proxied',
    setsRedisBack: true,
    async strike(scene, { proxy }) {
      proxy.dropped = 0;
      proxy.dropsReplyTo = (commands) => /\beval/i.test(commands) && scene.roll(12) === 0;
      await scene.surge();
      await sleep(3000);
      proxy.dropsReplyTo = undefined;
      assert.ok(proxy.dropped > 0, 'no reply was dropped');
    },
  },
};
