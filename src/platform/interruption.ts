/**
 * Aborts on Ctrl-C, a kill or a closed terminal. Repeats are ignored, since npm forwards the
 * signal that the terminal has already sent.
 */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => controller.abort());
  return controller.signal;
}
