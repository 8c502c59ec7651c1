import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chown, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SetupError, describe } from '../../../platform/errors.js';
import { LOOPBACK } from './free-port.js';
import { isRoot, postgresAccount } from './postgres-account.js';
import { findProgram } from './programs.js';
import { type Launch, ServerProcess } from './server-process.js';

const USER = 'flash_sale';

export interface PostgresOptions {
  folder: string;
  port: number;
  password: string;
  /** Trades safety in a power cut for speed. */
  throwaway?: boolean;
}

export class PostgresServer extends ServerProcess {
  protected readonly name = 'Postgres';
  // Its "fast shutdown". After SIGTERM it would wait for every client to leave.
  protected override readonly stopSignal = 'SIGINT';
  private readonly account = postgresAccount();
  private readonly spawnOptions = { cwd: '/', env: { LC_ALL: 'C' } };
  /**
   * The folder as Postgres sees it. Its account may be unable to enter the folder's parents, such
   * as /root; the inherited descriptor leads straight there, and no permission has to be widened.
   */
  private readonly home = isRoot && process.platform === 'linux' ? '/proc/self/fd/3' : this.folder;

  constructor(private readonly options: PostgresOptions) {
    super(options.folder);
  }

  get url(): string {
    return `postgres://${USER}:${this.options.password}@${LOOPBACK}:${this.options.port}/postgres`;
  }

  protected async prepare(): Promise<Launch> {
    const program = findProgram('Postgres');
    if (!existsSync(join(this.folder, 'data'))) await this.initialize(dirname(program));
    // No earlier server is running by now, but Postgres would trust a process id that was reused.
    await rm(join(this.folder, 'data', 'postmaster.pid'), { force: true });

    const settings = [
      `listen_addresses=${LOOPBACK}`,
      `port=${this.options.port}`,
      'unix_socket_directories=',
      'max_connections=300',
      ...(this.options.throwaway ? ['fsync=off', 'full_page_writes=off'] : []),
    ];
    return {
      program,
      args: ['-D', join(this.home, 'data'), ...settings.flatMap((setting) => ['-c', setting])],
      options: { ...this.spawnOptions, ...this.account },
    };
  }

  protected isReady(): boolean {
    return this.logs.includes('database system is ready to accept connections');
  }

  /** Works under another name, so that an interrupted attempt is never taken for a database. */
  private async initialize(programFolder: string): Promise<void> {
    const passwordFile = join(this.folder, 'password');
    await rm(join(this.folder, 'unfinished'), { recursive: true, force: true });
    await writeFile(passwordFile, this.options.password, { mode: 0o600 });
    for (const path of [this.folder, passwordFile]) {
      if (this.account) await chown(path, this.account.uid, this.account.gid);
    }

    const args = [
      `--pgdata=${join(this.home, 'unfinished')}`,
      `--pwfile=${join(this.home, 'password')}`,
      `--username=${USER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      ...(this.options.throwaway ? ['--no-sync'] : []),
    ];
    const folder = await open(this.folder);
    const { status, stderr, error } = spawnSync(join(programFolder, 'initdb'), args, {
      ...this.spawnOptions,
      ...this.account,
      stdio: ['ignore', 'ignore', 'pipe', folder.fd],
      encoding: 'utf8',
    });
    await folder.close();
    await rm(passwordFile);
    if (status !== 0) {
      const reasons = error ? [describe(error)] : stderr.trim().split('\n');
      throw new SetupError(`Postgres could not create a database in ${this.folder}:`, reasons);
    }
    await rename(join(this.folder, 'unfinished'), join(this.folder, 'data'));
  }
}
