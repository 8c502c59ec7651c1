import { spawnSync } from 'node:child_process';

export const isRoot = process.getuid?.() === 0;

/** Postgres refuses to run as root, so root runs it under an account without privileges. */
export function postgresAccount(): { uid: number; gid: number } | undefined {
  if (!isRoot) return undefined;
  const id = (flag: string, user: string) => spawnSync('id', [flag, user], { encoding: 'utf8' });
  const user = id('-u', 'postgres').status === 0 ? 'postgres' : 'nobody';
  return { uid: parseInt(id('-u', user).stdout), gid: parseInt(id('-g', user).stdout) };
}
