import { Unavailable } from '../errors.js';

/** Stops waiting for `work` after `ms`. The work itself goes on. */
export function withDeadline<T>(work: Promise<T>, ms: number, what: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const expire = () => reject(new Unavailable(`${what} did not answer within ${ms} ms`));
    // Timers run before sockets are read, so after a stall here the answer may be waiting unread.
    const timer = setTimeout(() => setImmediate(expire), ms);
    work.then(resolve, reject).then(() => clearTimeout(timer), reject);
  });
}
