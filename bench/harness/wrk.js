import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const CONNECTIONS = 256;
const REPLY_TIMEOUT_SECONDS = 20;

/**
 * Has `buyers` click `clicks` times each, for at most `seconds`. A buyer clicks again after `gap`
 * more have arrived; by default they take turns. Without `tokens` the requests are anonymous.
 * Only replies with an `expected` status count towards the rate.
 */
export async function wrk(server, load) {
  const { method, path, tokens, buyers = 1, clicks = 1e9, gap = buyers, seconds, expected } = load;
  const running = promisify(execFile)('wrk', [
    '--threads=1',
    `--connections=${CONNECTIONS}`,
    `--timeout=${REPLY_TIMEOUT_SECONDS}s`,
    `--duration=${Math.ceil(seconds) + REPLY_TIMEOUT_SECONDS}s`,
    `--script=${join(import.meta.dirname, 'load.lua')}`,
    server.origin,
    '--',
    method,
    path,
    tokens?.file ?? '-',
    ...[tokens?.skip ?? 0, buyers, clicks, Math.min(gap, buyers), seconds].map(String),
  ]);
  void server.exited.then(() => running.child.kill('SIGINT'));
  const { stdout } = await running;
  const json = stdout.split('\n').find((line) => line.startsWith('{'));
  if (!json) throw new Error(`Some requests to ${path} were never answered:\n${stdout}`);

  const { socketErrors, ...result } = JSON.parse(json);
  const good = expected.reduce((sum, status) => sum + (result.statuses[status] ?? 0), 0);
  return {
    ...result,
    perSecond: good / result.seconds,
    errors: result.requests - good + socketErrors,
  };
}
