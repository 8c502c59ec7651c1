import { SERVICE } from './server.js';

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export const pluck = (samples, field) => samples.map((sample) => sample[field]);

const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
export const figure = (value) => (Number.isFinite(value) ? THREE_DIGITS.format(value) : '');

/** The median, with the lowest and the highest. */
export function spread(values) {
  const range = ` (${figure(Math.min(...values))}–${figure(Math.max(...values))})`;
  return figure(median(values)) + (values.length > 1 ? range : '');
}

/** Markdown, so that a table can go into the docs as it is. */
export function table(title, rows) {
  if (rows.length === 0) return '';
  const heads = Object.keys(rows[0]);
  const lines = [heads, ...rows.map((row) => heads.map((head) => String(row[head] ?? '')))];
  const widths = heads.map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  const text = lines
    .toSpliced(1, 0, rule)
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
  return `\n${title}\n\n${text.join('\n')}\n`;
}

export function loadTable(title, byServer = {}, extraColumns = {}) {
  const columns = {
    'p99 ms': 'p99Ms',
    'CPU µs': 'serverCpuUs',
    'Redis µs': 'redisCpuUs',
    'RSS MB': 'peakRssMb',
    'Redis MB': 'redisPeakMb',
    ...extraColumns,
  };
  const rows = Object.entries(byServer).map(([server, samples]) => ({
    Server: server,
    'A second': spread(pluck(samples, 'perSecond')),
    ...Object.fromEntries(
      Object.entries(columns).map(([head, field]) => [head, figure(median(pluck(samples, field)))]),
    ),
    Errors: pluck(samples, 'errors').reduce((sum, errors) => sum + errors),
  }));
  return table(title, rows);
}

/** The service's figure over a peer's, round by round. Empty if either was left out. */
export function ratios(byServer, peer, field = 'perSecond') {
  const [ours, theirs] = [byServer?.[SERVICE], byServer?.[peer]];
  return ours && theirs ? ours.map((sample, round) => sample[field] / theirs[round][field]) : [];
}

/** Each target is `[what, values, { atLeast } or { atMost }]`; with no bound it is only shown. */
export function targetTable(targets) {
  const rows = targets
    .filter(([, values]) => values.length > 0)
    .map(([what, values, bound]) => {
      const row = { Measure: what, Measured: spread(values), Target: '', Met: '' };
      if (!bound) return row;
      const { atLeast = -Infinity, atMost = Infinity } = bound;
      const met = median(values) >= atLeast && median(values) <= atMost;
      const target = 'atLeast' in bound ? `≥ ${atLeast}` : `≤ ${atMost}`;
      return { ...row, Target: target, Met: met ? 'yes' : 'NO' };
    });
  return table('Targets', rows);
}
