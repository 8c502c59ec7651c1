import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../support/index.js';
import type { Scene } from '../scene.js';
import { FREEZE_MS, type Fault } from './fault.js';

const PROBE_INTERVAL_MS = 300;

function chooseVictim(scene: Scene) {
  const index = scene.roll(scene.shop.replicas.length);
  scene.victims.add(index);
  return index;
}

export const REPLICA_FAULTS: Record<string, Fault> = {
  'replica-killed': {
    stage: 'standalone',
    async strike(scene) {
      await scene.surge();
      await scene.shop.replicas[chooseVictim(scene)].kill();
    },
    restore: ({ shop }) => Promise.all(shop.replicas.map((replica) => replica.start())),
  },

  'replica-frozen': {
    stage: 'standalone',
    async strike(scene) {
      const { shop, busy } = scene;
      const victim = chooseVictim(scene);
      // The victim queues for the sale's row, and so is handed the lock while it is frozen.
      const lock = 'SELECT pg_sleep(0.4) FROM (SELECT FROM sales WHERE id = $1 FOR UPDATE) locked';
      scene.meanwhile(shop.sql(lock, [busy.sale.id]));
      await sleep(30);
      scene.meanwhile(busy.adjust(1, victim));
      await sleep(100);
      await scene.surge();
      shop.replicas[victim].freeze();
      await sleep(FREEZE_MS);
      const { status } = await busy.adjust(1);
      assert.ok(status === 200, `with a replica frozen, the others' writes get ${status}`);
      shop.replicas[victim].resume();
    },
  },

  'rolling-restart': {
    stage: 'standalone',
    isHarmless: true,
    async strike(scene) {
      await scene.surge();
      for (const [index, replica] of scene.shop.replicas.entries()) {
        process.kill(replica.pid, 'SIGTERM');
        // As a balancer would, the crowd goes on sending until its next probe.
        await sleep(PROBE_INTERVAL_MS);
        const probe = () => scene.shop.anonymous().on(index).get('/health/ready');
        await eventually(async () => assert.equal((await probe()).status, 503));
        scene.draining.add(index);
        await eventually(() => assert.equal(replica.pid, undefined, 'the replica did not exit'));
        assert.equal(await replica.stop(), 0, 'the replica exited with a failure');
        await replica.start();
        scene.draining.delete(index);
      }
    },
  },

  'wrong-clocks': {
    stage: 'wrongClocks',
    isHarmless: true,
    async strike(scene) {
      await scene.surge();
      await sleep(2000);
    },
  },
};
