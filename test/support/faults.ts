import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { sendSignal } from '../../src/cli/local/servers/pid-file.js';
import type { ServerProcess } from '../../src/cli/local/servers/server-process.js';

/** What a test can do to the processes of one server, or of several together. */
export abstract class Faults {
  frozen = false;

  protected abstract get processes(): ServerProcess[];

  async start() {
    await allSettled(this.processes.map((server) => server.start()));
  }

  /** A clean shutdown. Gives the exit code. */
  async stop() {
    this.resume();
    const [code] = await Promise.all(this.processes.map((server) => server.stop()));
    return code;
  }

  async kill() {
    this.signal('SIGKILL');
    await Promise.all(this.processes.map((server) => server.exited));
    this.frozen = false;
  }

  /** Connections are still accepted, and nothing is answered. */
  freeze() {
    this.signal('SIGSTOP');
    this.frozen = true;
  }

  resume() {
    this.signal('SIGCONT');
    this.frozen = false;
  }

  // Postgres serves each connection from a child in a process group of its own.
  private signal(signal: NodeJS.Signals) {
    for (const { pid } of this.processes) {
      if (pid === undefined) continue;
      if (signal !== 'SIGCONT') sendSignal(pid, 'SIGSTOP');
      for (const target of [...childrenOf(pid), pid]) sendSignal(target, signal);
    }
  }
}

/** Like `Promise.all`, but nothing is still starting when it throws, so clean-up misses nothing. */
export async function allSettled<T>(promises: Promise<T>[]) {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

export function childrenOf(pid: number) {
  const list =
    process.platform === 'linux'
      ? readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')
      : spawnSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' }).stdout;
  return list.split(/\s+/).filter(Boolean).map(Number);
}
