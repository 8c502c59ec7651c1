import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../../platform/errors.js';
import { livePid, sendSignal, writePidFile } from './pid-file.js';

const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 30_000;
const POLL_MS = 20;

export interface Launch {
  program: string;
  args: string[];
  options?: SpawnOptions;
}

/** A server that runs in a folder of its own, and never outlives the process that started it. */
export abstract class ServerProcess {
  protected abstract readonly name: string;
  protected readonly stopSignal: NodeJS.Signals = 'SIGTERM';
  /** Settles when the latest run ends, with its exit code, or null if a signal ended it. */
  exited: Promise<number | null> = Promise.resolve(null);
  private child?: ChildProcess;
  private readonly logFile: string;
  private readonly pidFile: string;

  constructor(readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.logFile = join(folder, 'server.log');
    this.pidFile = join(folder, 'server.pid');
  }

  /** Makes the folder ready and says what to run. The program gets the folder as descriptor 3. */
  protected abstract prepare(): Promise<Launch>;

  protected abstract isReady(): boolean | Promise<boolean>;

  get pid(): number | undefined {
    return this.child?.pid;
  }

  get running(): boolean {
    return this.child !== undefined;
  }

  /** What the latest run has written. */
  get logs(): string {
    return readFileSync(this.logFile, 'utf8');
  }

  async start(): Promise<void> {
    if (this.running) return;
    await this.endRecordedProcess();
    await this.spawnWatched();
    const inTime = await until(() => !this.running || this.isReady(), START_TIMEOUT_MS);
    if (inTime && this.running) return;
    await this.stop();
    throw this.failure('did not start');
  }

  /** Asks the server to stop, and kills it if it will not. */
  async stop(): Promise<number | null> {
    if (this.running) await this.endRecordedProcess();
    return this.exited;
  }

  failure(what: string): SetupError {
    const lastLines = this.logs.split('\n').filter(Boolean).slice(-10);
    return new SetupError(`${this.name} ${what}. Its log, ${this.logFile}, ends:`, lastLines);
  }

  private async spawnWatched(): Promise<void> {
    const launch = await this.prepare();
    const logFd = openSync(this.logFile, 'w', 0o600);
    const folderFd = openSync(this.folder, 'r');
    // Detached, so that Ctrl-C reaches only us and we choose the order in which things stop.
    const child = spawn(launch.program, launch.args, {
      cwd: this.folder,
      ...launch.options,
      detached: true,
      stdio: ['ignore', logFd, logFd, folderFd],
    });
    [logFd, folderFd].forEach(closeSync);
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
    writePidFile(this.pidFile, child.pid);

    // However this process dies, the system closes its pipes, and that wakes the watchdog.
    const script = 'read -r _; kill -s "$1" "$2"; kill -s CONT "$2"';
    const args = ['-c', script, 'watchdog', this.stopSignal.slice(3), String(child.pid)];
    const watchdog = spawn('/bin/sh', args, {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });

    this.child = child;
    this.exited = new Promise((resolve) =>
      child.once('exit', (code) => {
        watchdog.kill('SIGKILL');
        rmSync(this.pidFile, { force: true });
        this.child = undefined;
        resolve(code);
      }),
    );
  }

  /** Goes by the pid file, so that it also ends a server which a crashed run left behind. */
  private async endRecordedProcess(): Promise<void> {
    for (const signal of [this.stopSignal, 'SIGKILL'] as const) {
      const pid = livePid(this.pidFile);
      if (pid === undefined) return;
      sendSignal(pid, signal);
      sendSignal(pid, 'SIGCONT');
      await until(() => livePid(this.pidFile) === undefined, STOP_TIMEOUT_MS);
    }
  }
}

async function until(isDone: () => boolean | Promise<boolean>, timeoutMs: number) {
  const deadline = performance.now() + timeoutMs;
  while (!(await isDone())) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
