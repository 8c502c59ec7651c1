// Another client of Redis. It pings without end, and answers each message from its parent with
// the longest wait, in milliseconds, since the previous one.
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';

const redis = new Redis(process.env.REDIS_URL);
let longestMs = 0;
let asked = false;
process.on('message', () => (asked = true));
process.on('disconnect', () => process.exit());

for (;;) {
  const started = performance.now();
  await redis.ping();
  longestMs = Math.max(longestMs, performance.now() - started);
  if (asked) {
    process.send(longestMs);
    [longestMs, asked] = [0, false];
  }
  await sleep(1);
}
