import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { figure, median, pluck } from './figures.js';
import { ROOT } from './machine.js';
import { SERVICE } from './server.js';

const PANELS = [
  ['rush', 'rush', 'The rush: requests a second'],
  ['jwks', 'rush', 'The rush with RS256 tokens: requests a second'],
  ['stock', 'stock', 'Stock for everyone: committed purchases a second'],
  ['reads', 'public', 'Cached public reads a second'],
  ['reads', 'signedIn', 'Cached signed-in reads a second'],
];
const [WIDTH, MARGIN, BARS_LEFT, BARS_WIDTH, ROW_HEIGHT] = [720, 20, 150, 490, 24];

function bar({ server, rates }, y, scale) {
  const x = (rate) => Math.round(BARS_LEFT + rate * scale);
  const [low, middle, high] = [Math.min(...rates), median(rates), Math.max(...rates)];
  const fill = server === SERVICE ? '#0969da' : '#afb8c1';
  return `<text x="${BARS_LEFT - 8}" y="${y}" text-anchor="end">${server}</text>
<rect x="${BARS_LEFT}" y="${y - 13}" width="${x(middle) - BARS_LEFT}" height="17" fill="${fill}"/>
<path d="M${x(low)} ${y - 4.5}H${x(high)}" stroke="#1f2328"/>
<text x="${x(high) + 6}" y="${y}">${figure(middle)}</text>`;
}

export async function drawChart(results) {
  const shapes = [];
  let y = 0;
  const nextRow = (rows = 1) => (y += rows * ROW_HEIGHT);

  for (const [scenario, work, title] of PANELS) {
    const rows = Object.entries(results[scenario]?.samples[work] ?? {})
      .map(([server, samples]) => ({ server, rates: pluck(samples, 'perSecond') }))
      .sort((a, b) => median(b.rates) - median(a.rates));
    if (rows.length === 0) continue;
    const scale = BARS_WIDTH / Math.max(...rows.flatMap(({ rates }) => rates));
    shapes.push(`<text x="${MARGIN}" y="${nextRow(1.5)}" font-weight="bold">${title}</text>`);
    shapes.push(...rows.map((row) => bar(row, nextRow(), scale)));
  }
  if (shapes.length === 0) return;

  const note = 'One server process on one core. A bar is the median; its line spans the rounds.';
  shapes.push(`<text x="${MARGIN}" y="${nextRow(1.5)}" fill="#59636e">${note}</text>`);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + MARGIN}" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="100%" height="100%" fill="#fff"/>
${shapes.join('\n')}
</svg>
`;
  await mkdir(join(ROOT, 'docs'), { recursive: true });
  await writeFile(join(ROOT, 'docs/benchmarks.svg'), svg);
}
