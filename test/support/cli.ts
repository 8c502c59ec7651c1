import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Env, built } from './build.js';

/** Starts `flash-sale` with exactly this environment. `output` grows as it runs. */
export function startCli(args: string[], env: Env, cwd: string) {
  const child = spawn(process.execPath, [built('cli.js'), ...args], { env, cwd, stdio: 'pipe' });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const result = once(child, 'close').then(([code]) => ({ code, ...output }));
  return { child, output, result };
}
