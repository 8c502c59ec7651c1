import { $, say } from './dom.js';

const MIN_SPAN_MS = 10_000;
const MAX_SPAN_MS = 300_000;

/** Remaining stock since the sale was picked, for five minutes at most. */
export class StockChart {
  #samples = [];

  clear() {
    this.#samples = [];
    for (const shape of ['polyline', 'polygon']) $(`#chart ${shape}`).removeAttribute('points');
  }

  add(remaining, stock) {
    const now = performance.now();
    this.#samples = [
      ...this.#samples.filter(({ at }) => now - at < MAX_SPAN_MS),
      { at: now, remaining },
    ];

    const { width, height } = $('#chart').viewBox.baseVal;
    const spanMs = Math.max(now - this.#samples[0].at, MIN_SPAN_MS);
    const top = Math.max(stock, 1, ...this.#samples.map((sample) => sample.remaining));
    const points = this.#samples.map((sample) => [
      width * (1 - (now - sample.at) / spanMs),
      height * (1 - sample.remaining / top),
    ]);
    $('#chart polyline').setAttribute('points', points.join(' '));
    $('#chart polygon').setAttribute(
      'points',
      [[points[0][0], height], ...points, [width, height]].join(' '),
    );
    say($('#chart-span'), `${Math.round(spanMs / 1000)} s ago`);
  }
}
