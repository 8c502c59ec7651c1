import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LOOPBACK } from './free-port.js';
import { findProgram } from './programs.js';
import { type Launch, ServerProcess } from './server-process.js';

export interface RedisOptions {
  folder: string;
  port: number;
  password: string;
  /** Lines of redis.conf, which override ours. */
  settings: readonly string[];
}

export class RedisServer extends ServerProcess {
  protected readonly name = 'Redis';

  constructor(readonly options: RedisOptions) {
    super(options.folder);
  }

  get url(): string {
    return `redis://:${this.options.password}@${LOOPBACK}:${this.options.port}`;
  }

  protected async prepare(): Promise<Launch> {
    const { port, password, settings } = this.options;
    const lines = [`bind ${LOOPBACK}`, `port ${port}`, `requirepass ${password}`, ...settings];
    const configFile = join(this.folder, 'redis.conf');
    await writeFile(configFile, `${lines.join('\n')}\n`, { mode: 0o600 });
    return { program: findProgram('Redis'), args: [configFile] };
  }

  protected isReady(): boolean {
    return /ready to accept connections/i.test(this.logs);
  }
}
