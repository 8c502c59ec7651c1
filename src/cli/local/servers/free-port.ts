import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Rejects with the system's reason when nothing new can listen there. */
export async function tryListening(port: number, host = LOOPBACK): Promise<void> {
  const probe = createServer().listen(port, host);
  await once(probe, 'listening');
  await once(probe.close(), 'close');
}

/** Below the ephemeral range, so that no outgoing connection takes it while its server is down. */
export async function freePort(attemptsLeft = 50): Promise<number> {
  const port = randomInt(12_000, 32_000);
  try {
    await tryListening(port);
    return port;
  } catch (error) {
    if (attemptsLeft === 0) throw error;
    return freePort(attemptsLeft - 1);
  }
}
