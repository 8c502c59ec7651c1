import type { AuditView } from '../../purchases/stock.view.js';
import { type Check, count } from './checks.js';
import type { Crowd } from './crowd.js';

export function summary(crowd: Crowd, seconds: number, audit: AuditView, checks: Check[]): string {
  const latency = crowd.latencyMicros;
  const ms = (micros: number) => `${(micros / 1000).toFixed(1)} ms`;
  const percentiles = [50, 90, 99, 99.9].map((rank) => `p${rank} ${ms(latency.percentile(rank))}`);
  const outcomes = [...crowd.outcomes].sort(([a], [b]) => a.localeCompare(b));
  const audited = Object.entries(audit).map(([name, value]) => `${name} ${String(value)}`);

  return [
    '',
    ...outcomes.map(([outcome, times]) => `${count(times).padStart(11)}  ${outcome}`),
    '',
    `Speed    ${count(latency.count)} requests in ${seconds.toFixed(1)} s, ` +
      `${count(latency.count / seconds)} a second`,
    `Latency  ${percentiles.join(', ')}, max ${ms(latency.max)}`,
    `Audit    ${audited.join(', ')}`,
    '',
    ...checks.map(({ passed, claim, found }) =>
      passed ? `ok    ${claim}` : `FAIL  ${claim}: ${found}`,
    ),
  ].join('\n');
}
