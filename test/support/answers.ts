/** An answer in short: "201 confirmed", "409 sold_out", or the HTTP status alone. */
export const gist = ({ status, body }) => [status, body?.code ?? body?.status].join(' ').trim();

/** How many answers there are of each gist. */
export function tally(answers) {
  const counts: Record<string, number> = {};
  for (const key of answers.map(gist)) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

export const atOnce = <T>(count: number, send: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => send(index)));

export const fromNow = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
