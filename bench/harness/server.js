import { join } from 'node:path';
import { Pool } from 'undici';
import { LOOPBACK } from '../../src/cli/local/servers/free-port.js';
import { ServerProcess } from '../../src/cli/local/servers/server-process.js';
import { DATA_DIRECTORY, ON_SERVER_CORE, ROOT } from './machine.js';

export const SERVICE = 'flash-sale';

/** The built service or a peer, alone on its core. */
export class Server extends ServerProcess {
  constructor(name, folder, env, serviceNodeArgs) {
    super(folder);
    this.name = name;
    this.env = env;
    this.origin = `http://${LOOPBACK}:${env.PORT}`;
    this.http = new Pool(this.origin);
    this.nodeArgs =
      name === SERVICE
        ? [...serviceNodeArgs, join(ROOT, 'dist/main.js')]
        : [join(ROOT, `bench/dist/${name}.js`)];
  }

  async prepare() {
    const [program, ...args] = [...ON_SERVER_CORE, process.execPath, ...this.nodeArgs];
    // Node writes profiles to the working folder, and the server's own is temporary.
    return { program, args, options: { env: this.env, cwd: DATA_DIRECTORY } };
  }

  /** The peers have no probe, and their 404 will do. */
  async isReady() {
    try {
      const { statusCode, body } = await this.http.request({
        method: 'GET',
        path: '/health/ready',
      });
      await body.dump();
      return statusCode < 500;
    } catch {
      return false;
    }
  }
}
