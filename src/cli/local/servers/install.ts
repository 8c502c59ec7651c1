import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { SetupError } from '../../../platform/errors.js';
import { isRoot } from './postgres-account.js';

export type Product = 'Redis' | 'Postgres';
type Command = [program: string, ...args: string[]];

// Root's home is closed to the account that runs Postgres.
export const CONDA_PREFIX = join(isRoot ? '/var/cache' : join(homedir(), '.cache'), 'flash-sale');

const PACKAGES = { Redis: 'redis-server', Postgres: 'postgresql' };
const FORMULAE = { Redis: 'redis', Postgres: 'postgresql@17' };

export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

export async function install(products: Product[]): Promise<void> {
  const names = products.join(' and ');
  const commands = installCommands(products);
  if (!commands) {
    throw new SetupError(`${names} must be installed, and this user has no way to do it. Either:`, [
      `have an administrator install ${products.map((product) => PACKAGES[product]).join(' and ')}`,
      'install Homebrew or micromamba, and try again',
    ]);
  }
  await runInstaller(names, commands);
}

/** Says what it is about to run, and asks first when somebody is there to answer. */
export async function runInstaller(names: string, commands: Command[]): Promise<void> {
  console.error(`This machine lacks ${names}. About to run:`);
  for (const command of commands) console.error(`  ${command.join(' ')}`);
  if (process.stdin.isTTY && !(await agrees())) {
    throw new SetupError(`Nothing was installed. Install ${names}, and try again.`);
  }
  for (const [program, ...args] of commands) {
    if (spawnSync(program, args, { stdio: ['inherit', 2, 2] }).status !== 0) {
      throw new SetupError(`Installing ${names} failed at: ${[program, ...args].join(' ')}`);
    }
  }
}

/** Prefers a way that needs no password. */
function installCommands(products: Product[]): Command[] | undefined {
  const packages = products.map((product) => PACKAGES[product]);
  if (isRoot && has('apt-get')) return aptCommands(packages);
  if (!isRoot && has('brew')) {
    return [['brew', 'install', ...products.map((product) => FORMULAE[product])]];
  }
  if (has('micromamba')) {
    const verb = existsSync(join(CONDA_PREFIX, 'conda-meta')) ? 'install' : 'create';
    const channel = ['--override-channels', '-c', 'conda-forge'];
    return [['micromamba', verb, '-y', '-p', CONDA_PREFIX, ...channel, ...packages]];
  }
  return has('apt-get') && has('sudo') ? aptCommands(packages) : undefined;
}

export function aptCommands(packages: string[]): Command[] {
  const aptInstall = ['apt-get', 'install', '-y', '--no-install-recommends', ...packages];
  const commands: Command[] = [
    ['apt-get', 'update'],
    ['env', 'DEBIAN_FRONTEND=noninteractive', ...aptInstall],
  ];
  return isRoot ? commands : commands.map((command) => ['sudo', ...command]);
}

function has(program: string): boolean {
  return pathFolders().some((folder) => existsSync(join(folder, program)));
}

async function agrees(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D reject the question.
  const answer = await terminal.question('Go ahead? [Y/n] ').catch(() => 'no');
  terminal.close();
  return /^(y|yes|)$/i.test(answer.trim());
}
