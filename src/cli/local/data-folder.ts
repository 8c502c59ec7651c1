import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { SetupError } from '../../platform/errors.js';
import { livePid, writePidFile } from './servers/pid-file.js';
import { newSecret } from './servers/secret.js';

export const DATA_FOLDER = resolve('.data');
const CLAIMS_FOLDER = join(DATA_FOLDER, 'claims');
const SECRETS_FILE = join(DATA_FOLDER, 'secrets.json');
const RUNNING_FILE = join(DATA_FOLDER, 'running.json');

export interface Secrets {
  jwt: string;
  postgres: string;
}

/** What a running `local` tells the commands beside it. */
export interface RunningLocal {
  url: string;
  settings: NodeJS.ProcessEnv;
}

/**
 * Takes the folder for this process, and returns the function that gives it back.
 * Each contender writes its claim before it looks for others, so two can never both succeed.
 */
export function claimDataFolder(): () => void {
  mkdirSync(CLAIMS_FOLDER, { recursive: true, mode: 0o700 });
  const claim = join(CLAIMS_FOLDER, String(process.pid));
  writePidFile(claim, process.pid);
  const rival = claimants().find((pid) => pid !== process.pid);
  if (rival) {
    rmSync(claim);
    throw new SetupError(`"flash-sale local" is already running here, as process ${rival}.`);
  }
  writeFileSync(join(DATA_FOLDER, '.gitignore'), '*\n');
  rmSync(RUNNING_FILE, { force: true });
  return () => [RUNNING_FILE, claim].forEach((file) => rmSync(file, { force: true }));
}

export function keptSecrets(): Secrets | undefined {
  return read<Secrets>(SECRETS_FILE);
}

export function generateSecrets(): Secrets {
  if (existsSync(join(DATA_FOLDER, 'postgres', 'data'))) {
    throw new SetupError(`${SECRETS_FILE} held the database's password, and is gone. Either:`, [
      'restore it',
      `delete ${DATA_FOLDER} to start afresh`,
    ]);
  }
  const secrets = { jwt: newSecret(), postgres: newSecret() };
  write(SECRETS_FILE, secrets);
  return secrets;
}

export function publishRunningLocal(local: RunningLocal): void {
  write(RUNNING_FILE, local);
}

export function runningLocal(): RunningLocal | undefined {
  return claimants().length > 0 ? read<RunningLocal>(RUNNING_FILE) : undefined;
}

function claimants(): number[] {
  const claims = existsSync(CLAIMS_FOLDER) ? readdirSync(CLAIMS_FOLDER) : [];
  return claims.flatMap((name) => livePid(join(CLAIMS_FOLDER, name)) ?? []);
}

function read<Content>(file: string): Content | undefined {
  try {
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Content) : undefined;
  } catch {
    // The parser's own message would quote the secrets.
    throw new SetupError(`${file} cannot be read as JSON.`);
  }
}

function write(file: string, content: object): void {
  writeFileSync(`${file}.new`, JSON.stringify(content, null, 2), { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}
