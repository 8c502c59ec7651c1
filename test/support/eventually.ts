import { setTimeout as sleep } from 'node:timers/promises';

/** Retries until `assertion` stops throwing, and gives its result. Throws its last error if not. */
export async function eventually<T>(assertion: () => T | Promise<T>, timeoutMs = 15_000) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      return await assertion();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
