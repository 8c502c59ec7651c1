import { Pool } from 'undici';
import { LOOPBACK } from '../../src/cli/local/servers/free-port.js';
import { ServerProcess } from '../../src/cli/local/servers/server-process.js';
import { type Env, built } from './build.js';
import { Faults } from './faults.js';

class ReplicaProcess extends ServerProcess {
  protected readonly name = 'The replica';

  constructor(
    folder: string,
    private readonly env: Env,
    private readonly http: Pool,
  ) {
    super(folder);
  }

  protected async prepare() {
    return { program: process.execPath, args: [built('main.js')], options: { env: this.env } };
  }

  protected async isReady() {
    try {
      const { statusCode, body } = await this.http.request({
        method: 'GET',
        path: '/health/ready',
      });
      await body.dump();
      return statusCode === 200;
    } catch {
      return false;
    }
  }
}

/** One `node dist/main.js`. It keeps its port when restarted, and reads `env` at each start. */
export class Replica extends Faults {
  readonly url: string;
  readonly http: Pool;
  private readonly process: ReplicaProcess;
  private earlierLogs = '';
  private started = false;
  private inService = false;

  constructor(
    folder: string,
    readonly env: Env,
  ) {
    super();
    this.url = `http://${LOOPBACK}:${env.PORT}`;
    this.http = new Pool(this.url, { connections: 512 });
    this.process = new ReplicaProcess(folder, env, this.http);
  }

  protected get processes() {
    return [this.process];
  }

  get pid() {
    return this.process.pid;
  }

  /** Its stdout and stderr, over all its runs. */
  get logs() {
    return this.earlierLogs + this.process.logs;
  }

  /** Whether a load balancer would send it requests. */
  get serving() {
    return this.inService && this.process.running && !this.frozen;
  }

  override async start() {
    if (this.process.running) return;
    if (this.started) this.earlierLogs = this.logs;
    this.started = true;
    this.inService = false;
    await super.start();
    this.inService = true;
  }

  override stop() {
    this.inService = false;
    return super.stop();
  }

  override kill() {
    this.inService = false;
    return super.kill();
  }
}
