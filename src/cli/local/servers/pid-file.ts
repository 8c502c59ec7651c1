import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

/** Records the start time too: after a crash or a reboot, the id may be another program's. */
export function writePidFile(file: string, pid: number): void {
  writeFileSync(file, `${pid}\n${startOf(pid)}`);
}

/** The recorded process's id, if that very process is still running. */
export function livePid(file: string): number | undefined {
  try {
    const [pid, start] = readFileSync(file, 'utf8').split('\n');
    return start && start === startOf(Number(pid)) ? Number(pid) : undefined;
  } catch {
    return undefined;
  }
}

/** Does nothing to a process that has just ended. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

function startOf(pid: number): string {
  if (process.platform !== 'linux') {
    return execFileSync('ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8' }).trim();
  }
  // Slim images have no `ps`. proc(5) numbers these fields 3 and 22.
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? '' : (fields[19] ?? '');
}
