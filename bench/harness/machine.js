import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../../src/cli/local/servers/programs.js';

export const ROOT = join(import.meta.dirname, '../..');
export const DATA_DIRECTORY = join(ROOT, 'bench/.data');
export const MB = 2 ** 20;

const SERVER_CORE = 0;
const LOAD_CORE = 1;
const MS_PER_CLOCK_TICK = 10;

export const ON_SERVER_CORE = ['taskset', '--cpu-list', String(SERVER_CORE)];

/** wrk, Redis and Postgres inherit the core from this process. */
export function moveToLoadCore() {
  execFileSync('taskset', ['-a', '-p', '-c', String(LOAD_CORE), String(process.pid)]);
}

function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_CLOCK_TICK;
}

/** Returns a function that tells how much CPU time the process has used since this call. */
export function watchCpu(pid) {
  const before = cpuMs(pid);
  return () => cpuMs(pid) - before;
}

export function peakRssMb(pid) {
  return (/VmHWM:\s+(\d+) kB/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] * 1024) / MB;
}

function versionOf(product) {
  const banner = execFileSync(findProgram(product), ['--version'], { encoding: 'utf8' });
  return /\d+(\.\d+)+/.exec(banner)[0];
}

export function describeMachine() {
  const git = ['-C', ROOT, 'describe', '--always', '--dirty'];
  return {
    cpu: cpus()[0].model,
    cores: cpus().length,
    memoryGb: Math.round(totalmem() / 1024 / MB),
    node: process.versions.node,
    redis: versionOf('Redis'),
    postgres: versionOf('Postgres'),
    commit: execFileSync('git', git, { encoding: 'utf8' }).trim(),
  };
}
