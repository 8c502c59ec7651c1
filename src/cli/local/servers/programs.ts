import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../../platform/errors.js';
import { CONDA_PREFIX, type Product, install, pathFolders } from './install.js';
import { postgresAccount } from './postgres-account.js';

const finders: Record<Product, () => string | undefined> = {
  Redis: () =>
    commonFolders()
      .flatMap((folder) => [join(folder, 'redis-server'), join(folder, 'valkey-server')])
      .find((program) => runs(program)),

  Postgres: () =>
    [
      ...commonFolders(),
      ...versionedFolders('/usr/lib/postgresql', ''),
      ...versionedFolders('/usr', 'pgsql-'),
      ...versionedFolders('/opt/homebrew/opt', 'postgresql'),
      ...versionedFolders('/usr/local/opt', 'postgresql'),
      ...versionedFolders('/home/linuxbrew/.linuxbrew/opt', 'postgresql'),
    ]
      .filter((folder) => existsSync(join(folder, 'initdb')))
      .map((folder) => join(folder, 'postgres'))
      .find((program) => runs(program, postgresAccount())),
};

/** Installs whichever of the two servers the machine lacks, in one go. */
export async function installMissingServers(): Promise<void> {
  const missing = (['Redis', 'Postgres'] as const).filter((product) => !finders[product]());
  if (missing.length > 0) await install(missing);
}

export function findProgram(product: Product): string {
  const program = finders[product]();
  if (program) return program;
  throw new SetupError(`${product} was not found. Put the folder of its programs on PATH.`);
}

function commonFolders(): string[] {
  return [...pathFolders(), join(CONDA_PREFIX, 'bin')];
}

/** Packagers keep each major version of Postgres in a folder off the PATH. Newest first. */
function versionedFolders(parent: string, prefix: string): string[] {
  return (existsSync(parent) ? readdirSync(parent) : [])
    .filter((name) => name.startsWith(prefix))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name, 'bin'));
}

function runs(program: string, account?: { uid: number; gid: number }): boolean {
  return (
    existsSync(program) && spawnSync(program, ['--version'], { cwd: '/', ...account }).status === 0
  );
}
