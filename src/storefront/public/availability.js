import { read } from './api.js';
import { say } from './dom.js';

const BADGES = {
  scheduled: ['Coming up', 'wait'],
  open: ['Live', 'good'],
  paused: ['Paused', 'wait'],
  sold_out: ['Sold out', 'bad'],
  ended: ['Ended'],
  unpublished: ['Unpublished'],
  unknown: ['Reconnecting', 'wait'],
};

let clockOffsetMs = -Infinity;

/** The clock that opens the sales. The device's own may be hours out. */
export const serverNow = () => performance.now() + clockOffsetMs;

export async function readAvailability(saleId) {
  const availability = await read(`sales/${saleId}/availability`);
  // Caches and the network only ever make `now` late, so the largest offset is the truest.
  clockOffsetMs = Math.max(clockOffsetMs, Date.parse(availability.now) - performance.now());
  return availability;
}

export const showState = (badge, state) => say(badge, ...BADGES[state]);
