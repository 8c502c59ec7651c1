import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Env } from './build.js';
import { startCli } from './cli.js';
import { eventually } from './eventually.js';

/** A newcomer's folder: private to its owner, with a space in its name, and no settings at all. */
export class Workspace {
  readonly folder = mkdtempSync(join(tmpdir(), 'flash-sale my shop-'));
  private readonly runs: ReturnType<typeof startCli>[] = [];

  start(args: string[], env: Env = {}) {
    const { PATH, HOME } = process.env;
    const run = startCli(args, { PATH, HOME, ...env }, this.folder);
    this.runs.push(run);
    return run;
  }

  cli(args: string[], env?: Env) {
    return this.start(args, env).result;
  }

  /** Starts `flash-sale local`, and gives what it printed once it is up. */
  async local(env?: Env) {
    const run = this.start(['local'], { PORT: '0', ...env });
    await eventually(() => {
      if (run.child.exitCode === null && !run.output.stdout.includes('Ctrl-C')) {
        throw new Error(`It is not up: ${JSON.stringify(run.output)}`);
      }
    }, 50_000);
    if (run.child.exitCode !== null) throw new Error((await run.result).stderr);

    const { stdout } = run.output;
    const [, buyUrl, authorization] =
      /curl -X POST (\S+) -H 'Authorization: (.+)'/.exec(stdout) ?? [];
    const [buyerToken, staffToken] = [...stdout.matchAll(/#token=(\S+)/g)].map(([, jwt]) => jwt);
    return {
      ...run,
      url: /running at (\S+)/.exec(stdout)?.[1],
      saleId: buyUrl?.split('/').at(-2),
      buyerToken,
      staffToken,
      /** Sends what the printed `curl` line would. */
      buy: () => fetch(buyUrl, { method: 'POST', headers: { authorization } }),
      stop(signal: NodeJS.Signals = 'SIGINT') {
        run.child.kill(signal);
        return run.result;
      },
    };
  }

  path(...parts: string[]) {
    return join(this.folder, '.data', ...parts);
  }

  read(...parts: string[]) {
    return readFileSync(this.path(...parts), 'utf8');
  }

  async remove() {
    for (const { child } of this.runs) child.kill();
    await Promise.all(this.runs.map(({ result }) => result));
    rmSync(this.folder, { recursive: true, maxRetries: 5 });
  }
}
