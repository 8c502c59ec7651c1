// Brings node_modules and dist up to date. It runs on a fresh clone, so it imports only Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const BUILD_STAMP = 'dist/.sources';

function npm(...args) {
  // To stderr: `npm pack` keeps stdout for the name of the tarball.
  const { status } = spawnSync('npm', args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function packagesOf(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

function dependenciesAreCurrent() {
  const installed = packagesOf('node_modules/.package-lock.json');
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

function hashOfSources() {
  const sources = readdirSync('src', { recursive: true }).map((path) => join('src', path));
  const hash = createHash('sha256');
  for (const path of [...sources.sort(), 'package-lock.json', 'tsconfig.json', 'nest-cli.json']) {
    if (statSync(path).isFile()) hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex');
}

if (!dependenciesAreCurrent()) {
  // `npm install --omit=dev` runs this too, and must not get the compiler that it declined.
  // A global install from git needs one, and npm does not provide it.
  if (process.env.npm_lifecycle_event === 'prepare' && !process.env.npm_config_global) {
    process.exit(0);
  }
  console.error('Installing dependencies…');
  const quietly = ['--loglevel=error', '--no-audit', '--no-fund'];
  npm('ci', '--include=dev', '--global=false', '--ignore-scripts', ...quietly);
}

const sources = hashOfSources();
if (!existsSync(BUILD_STAMP) || readFileSync(BUILD_STAMP, 'utf8') !== sources) {
  console.error('Building…');
  npm('run', '--silent', '--global=false', 'build');
  writeFileSync(BUILD_STAMP, sources);
}
